// The little of AGS's API that this example uses, so that it builds without agsdefns.sh.
#define function int

enum bool { false = 0, true = 1 };
enum DialogOptionState { eOptionOff = 0, eOptionOn = 1, eOptionOffForever = 2 };

#define RUN_DIALOG_RETURN -1
#define RUN_DIALOG_STOP_DIALOG -2
#define RUN_DIALOG_GOTO_PREVIOUS -4

internalstring autoptr builtin managed struct String {
  readonly import attribute int Length;
};

builtin managed struct InventoryItem {
  readonly import attribute int ID;
};

builtin managed struct Character {
  import void Say(const string text, ...);
  import void AddInventory(InventoryItem* item, int position = 31998);
  import void LoseInventory(InventoryItem* item);
  import bool HasInventory(InventoryItem* item);
  import attribute InventoryItem* ActiveInventory;
};

builtin managed struct Dialog {
  import void Start();
  import void SetOptionState(int option, DialogOptionState state);
};

import void Display(const string text, ...);
import Character* player;
