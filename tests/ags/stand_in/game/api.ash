// As much of an API as the tests need, for either dialect.
#define function int
#define RUN_DIALOG_RETURN -1
#define RUN_DIALOG_STOP_DIALOG -2
#define RUN_DIALOG_GOTO_PREVIOUS -4
enum bool { false = 0, true = 1 };
enum BlockingStyle { eBlock = 919, eNoBlock = 920 };
enum DialogOptionState { eOptionOff = 0, eOptionOn = 1, eOptionOffForever = 2 };

internalstring autoptr builtin managed struct String {
  import static String Format(const string format, ...);
  import String Append(const string text);
};
managed struct Point { int x, y; };
builtin managed struct DateTime {
  readonly import static attribute DateTime* Now;
  readonly import attribute int Year;
  readonly import attribute int Second;
};
builtin managed struct File {
  import static File* Open(const string name, int mode);
  import static bool Exists(const string name);
  import void WriteInt(int value);
  import void Close();
};
builtin managed struct InventoryItem {
  import int GetProperty(const string name);
  import String GetTextProperty(const string name);
  import bool SetProperty(const string name, int value);
  readonly import attribute int ID;
  import attribute String Name;
  int reserved[2];
};
builtin managed struct Hotspot {
  import static Hotspot* GetAtRoomXY(int x, int y);
  import attribute bool Enabled;
  import attribute String Name;
  int reserved[2];
};
builtin managed struct Region { int reserved[2]; };
builtin managed struct Object {
  import void SetView(int view, int loop = 0, int frame = 0);
  import void Animate(int loop, int delay, int repeat = 0, BlockingStyle = eBlock);
  import attribute bool Visible;
  import attribute int Graphic;
  import attribute int X;
  int reserved[2];
};
builtin managed struct Overlay {
  readonly import attribute bool Valid;
};
builtin managed struct Character {
  import void AddInventory(InventoryItem* item, int place = -1);
  import void LoseInventory(InventoryItem* item);
  import bool HasInventory(InventoryItem* item);
  import void ChangeRoom(int room, int x = 31998, int y = 31998);
  import void ChangeRoomAutoPosition(int room, int position = 0);
  import void FaceLocation(int x, int y, BlockingStyle = eBlock);
  import void RunInteraction(int mode);
  import void Say(const string text, ...);
  import Overlay* SayBackground(const string text);
  import void SetIdleView(int view, int delay);
  import void Walk(int x, int y, BlockingStyle = eNoBlock);
  import attribute InventoryItem* ActiveInventory;
  readonly import attribute InventoryItem* Inventory[];
  import attribute int InventoryQuantity[];
  import attribute int Loop;
  readonly import attribute bool Moving;
  import attribute String Name;
  readonly import attribute int PreviousRoom;
  readonly import attribute int Room;
  readonly import attribute int View;
  int room, x, y;
  short inv[301];
};
builtin managed struct Label;
builtin managed struct GUIControl {
  import static GUIControl* GetAtScreenXY(int x, int y);
  readonly import attribute Label* AsLabel;
  import attribute bool Enabled;
  import attribute int ZOrder;
  import void SetSize(int width, int height);
};
builtin managed struct Label extends GUIControl { import attribute String Text; };
builtin managed struct Button extends GUIControl { import attribute String Text; };
builtin managed struct TextBox extends GUIControl { import attribute String Text; };
builtin managed struct ListBox extends GUIControl {
  import bool AddItem(const string text);
  import attribute String Items[];
  import attribute int SelectedIndex;
  import bool FillSaveGameList();
  readonly import attribute int SaveGameSlots[];
};
builtin managed struct GUI {
  readonly import attribute GUIControl* Controls[];
  import attribute bool Visible;
  import attribute int X;
  int reserved[2];
};
builtin managed struct DialogOptionsRenderingInfo {
  import attribute int Width;
  import attribute int Height;
  import attribute int ActiveOptionID;
  import bool RunActiveOption();
};
builtin managed struct Dialog {
  import void Start();
  import DialogOptionState GetOptionState(int option);
  import void SetOptionState(int option, DialogOptionState state);
  import bool HasOptionBeenChosen(int option);
  int reserved[2];
};
builtin managed struct AudioChannel {
  readonly import attribute int ID;
  readonly import attribute bool IsPlaying;
  import attribute int Volume;
};
builtin managed struct AudioClip { import AudioChannel* Play(int priority = 31998, int repeat = 31998); };
builtin managed struct DynamicSprite {
  import static DynamicSprite* Create(int width, int height);
  readonly import attribute int Graphic;
};
builtin struct Game {
  import static bool DoOnceOnly(const string token);
  import static String GetSaveSlotDescription(int slot);
  import static bool IsAudioPlaying(int type);
  import static String InputBox(const string prompt);
  readonly import static attribute int CharacterCount;
  readonly import static attribute int SpriteWidth[];
};
builtin struct Parser {
  import static void ParseText(const string text);
  import static bool Said(const string text);
  import static String SaidUnknownWord();
};
builtin struct Mouse {
  import static bool IsButtonDown(int button);
  import static attribute int Mode;
  readonly int x, y;
};
builtin struct GameState {
  int score;
  int globalvars[50];
  int inv_activated;
  int stop_dialog_at_end;
};
// Nothing is known of this one, as of a plugin's.
builtin managed struct Gadget {
  import static Gadget* Create();
  import Point* Where();
  import attribute float Power;
  import attribute String Labels[];
};

import void AbortGame(const string text, ...);
import void AddInventory(int item);
import void CallRoomScript(int value);
import void ClaimEvent();
import void DeleteSaveSlot(int slot);
import void DisableInterface();
import void Display(const string text, ...);
import void FadeOut(int speed);
import int GetGameSpeed();
import void GiveScore(int points);
import int HasPlayerBeenInRoom(int room);
import int IsGamePaused();
import bool IsKeyPressed(int key);
import bool IsTimerExpired(int timer);
import void ObjectOff(int object);
import void QuitGame(int asks);
import int Random(int most);
import void ResetRoom(int room);
import void RestartGame();
import void RestoreGameSlot(int slot);
import void SaveGameSlot(int slot, const string description);
import void SetTimer(int timer, int frames);
import void Wait(int frames);
import int WaitMouseKey(int frames = -1);

import readonly Character* player;
import Mouse mouse;
import GameState game;
import int gadget_levels[3];
#ifver 4.0
import readonly Object* object[40];
import readonly Hotspot* hotspot[50];
import readonly Region* region[16];
#endif
#ifnver 4.0
import Object object[40];
import Hotspot hotspot[50];
import Region region[16];
#endif
