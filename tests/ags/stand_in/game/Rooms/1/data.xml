<Room>
  <Width>320</Width><Height>200</Height><RightEdgeX>300</RightEdgeX>
  <OnFirstTimeEnter>room_FirstLoad</OnFirstTimeEnter>
  <OnLoad>room_Load</OnLoad>
  <OnAfterFadeIn>room_AfterFadeIn</OnAfterFadeIn>
  <OnLeave>room_Leave</OnLeave>
  <OnLeaveRight>room_LeaveRight</OnLeaveRight>
  <Objects>
    <RoomObject>
      <Name>oKey</Name><StartX>40</StartX><Image>7</Image><OnFrameEvent>oKey_Frame</OnFrameEvent>
      <Interactions Version="4"><Event Index="2">oKey_Interact</Event></Interactions>
    </RoomObject>
  </Objects>
  <Hotspots>
    <RoomHotspot />
    <RoomHotspot>
      <Name>hDoor</Name><Description>A door</Description><WalkToPoint>200,120</WalkToPoint>
      <OnAnyClick>hDoor_AnyClick</OnAnyClick>
      <Interactions Version="4"><Event Index="4">hDoor_UseInv</Event></Interactions>
    </RoomHotspot>
  </Hotspots>
</Room>
