<Room><OnLoad>room_Load</OnLoad><OnAfterFadeIn>room_AfterFadeIn</OnAfterFadeIn></Room>
