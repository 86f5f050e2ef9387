events.listen("Ball", function(ball)
  if ball.To ~= "Lua" then return end
  print(("Lua gets ball %d from %s"):format(ball.Hits, ball.From))
  events.fire("Ball", {Hits = ball.Hits + 1, From = "Lua", To = "AGS Script"})
end)
