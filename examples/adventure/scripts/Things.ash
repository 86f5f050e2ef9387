// What the global script and the rooms share.

// The burning match, or null.
import Flame* flame;
// In yards.
import int ship_distance;

// Null if there is no such item.
import Item* FindItem(String name);
import bool Has(String name);
// Shows the player's room, and who and what is in it.
import void Describe(String scenery);
import void ShowInventory();
