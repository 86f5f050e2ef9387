<Room><Width>320</Width><Height>200</Height><LeftEdgeX>5</LeftEdgeX></Room>
