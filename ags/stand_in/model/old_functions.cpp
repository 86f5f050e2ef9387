// The functions from before AGS had objects. Each is a call of the one that has replaced it.
#include <array>

#include "ags/stand_in/model/subjects.h"
#include "support/ascii.h"

namespace ccs::stand_in {
namespace {

// "OLD=NEW", and then the new function's object and arguments, if it has any:
//   player, static   The object is the player, or there is none.
//   id, control      The first argument is its number, or the first two are a GUI's and a
//   control's. first            It is the first of its type. $2               The old function's
//   argument 2, from 0 on. Type$2           The thing with that number. 919              That
//   number.
// Without arguments, the rest are passed as they are. A thing that is returned becomes its number.
constexpr std::string_view kOldFunctions = R"(
GetGameSpeed=Game::get_Speed static
SetGameSpeed=Game::set_Speed static
SetSpeechFont=Game::set_SpeechFont static
SetNormalFont=Game::set_NormalFont static
SetSpeechStyle=Speech::set_Style static
SetSkipSpeech=Speech::set_SkipStyle static
SetVoiceMode=Speech::set_VoiceMode static
GetBackgroundFrame=Room::get_BackgroundFrame static
SetBackgroundFrame=Room::set_BackgroundFrame static
GetRoomProperty=Room::GetProperty static
GetRoomPropertyText=Room::GetTextProperty static
GetViewportX=Camera::get_X first
GetViewportY=Camera::get_Y first
SetViewport=Camera::SetAt first
ReleaseViewport=Camera::set_AutoTracking first 1
GetCursorMode=Mouse::get_Mode static
SetCursorMode=Mouse::set_Mode static
SetNextCursorMode=Mouse::SelectNextMode static
DisableCursorMode=Mouse::DisableMode static
EnableCursorMode=Mouse::EnableMode static
ChangeCursorGraphic=Mouse::ChangeModeGraphic static
SetMousePosition=Mouse::SetPosition static
IsButtonDown=Mouse::IsButtonDown static
GetHotspotAt=Hotspot::GetAtScreenXY static
GetObjectAt=Object::GetAtScreenXY static
GetCharacterAt=Character::GetAtScreenXY static
GetRegionAt=Region::GetAtRoomXY static
GetInvAt=InventoryItem::GetAtScreenXY static
GetGUIAt=GUI::GetAtScreenXY static
GetGUIObjectAt=GUIControl::GetAtScreenXY static
AddInventory=Character::AddInventory player InventoryItem$0
LoseInventory=Character::LoseInventory player InventoryItem$0
SetActiveInventory=Character::set_ActiveInventory player InventoryItem$0
NewRoom=Character::ChangeRoom player
NewRoomEx=Character::ChangeRoom player
NewRoomNPC=Character::ChangeRoom id
AddInventoryToCharacter=Character::AddInventory id InventoryItem$1
LoseInventoryFromCharacter=Character::LoseInventory id InventoryItem$1
GetCharacterProperty=Character::GetProperty id
GetCharacterPropertyText=Character::GetTextProperty id
RunCharacterInteraction=Character::RunInteraction id
DisplaySpeech=Character::Say id
DisplaySpeechBackground=Character::SayBackground id
DisplayThought=Character::Think id
FollowCharacter=Character::FollowCharacter id Character$1
FollowCharacterEx=Character::FollowCharacter id Character$1
SetPlayerCharacter=Character::SetAsPlayer id
AnimateCharacter=Character::Animate id
AnimateCharacterEx=Character::Animate id $1 $2 $3 $5 $4
MoveCharacter=Character::Walk id
MoveCharacterDirect=Character::Walk id
MoveCharacterStraight=Character::Walk id
MoveCharacterBlocking=Character::Walk id $1 $2 919
MoveCharacterPath=Character::AddWaypoint id
FaceCharacter=Character::FaceCharacter id Character$1
FaceLocation=Character::FaceLocation id
SetCharacterView=Character::LockView id
SetCharacterViewEx=Character::LockViewAligned id
SetCharacterViewOffset=Character::LockViewOffset id
SetCharacterFrame=Character::LockViewFrame id
ReleaseCharacterView=Character::UnlockView id
ChangeCharacterView=Character::ChangeView id
SetCharacterSpeechView=Character::set_SpeechView id
SetCharacterIdle=Character::SetIdleView id
StopMoving=Character::StopMoving id
SetCharacterSpeed=Character::SetWalkSpeed id $1 $1
SetCharacterSpeedEx=Character::SetWalkSpeed id
SetTalkingColor=Character::set_SpeechColor id
SetCharacterTransparency=Character::set_Transparency id
SetCharacterClickable=Character::set_Clickable id
SetCharacterBaseline=Character::set_Baseline id
AreCharactersColliding=Character::IsCollidingWithChar id Character$1
AreCharObjColliding=Character::IsCollidingWithObject id Object$1
AreObjectsColliding=Object::IsCollidingWithObject id Object$1
ObjectOn=Object::set_Visible id 1
ObjectOff=Object::set_Visible id 0
IsObjectOn=Object::get_Visible id
GetObjectX=Object::get_X id
GetObjectY=Object::get_Y id
GetObjectName=Object::GetName id
GetObjectGraphic=Object::get_Graphic id
SetObjectGraphic=Object::set_Graphic id
GetObjectBaseline=Object::get_Baseline id
SetObjectBaseline=Object::set_Baseline id
SetObjectClickable=Object::set_Clickable id
SetObjectTransparency=Object::set_Transparency id
SetObjectPosition=Object::SetPosition id
SetObjectView=Object::SetView id
SetObjectFrame=Object::SetView id
AnimateObject=Object::Animate id
AnimateObjectEx=Object::Animate id $1 $2 $3 $5 $4
IsObjectAnimating=Object::get_Animating id
MoveObject=Object::Move id
MoveObjectDirect=Object::Move id
IsObjectMoving=Object::get_Moving id
StopObjectMoving=Object::StopMoving id
RunObjectInteraction=Object::RunInteraction id
GetObjectProperty=Object::GetProperty id
GetObjectPropertyText=Object::GetTextProperty id
EnableHotspot=Hotspot::set_Enabled id 1
DisableHotspot=Hotspot::set_Enabled id 0
GetHotspotName=Hotspot::GetName id
GetHotspotPointX=Hotspot::get_WalkToX id
GetHotspotPointY=Hotspot::get_WalkToY id
GetHotspotProperty=Hotspot::GetProperty id
GetHotspotPropertyText=Hotspot::GetTextProperty id
RunHotspotInteraction=Hotspot::RunInteraction id
EnableRegion=Region::set_Enabled id 1
DisableRegion=Region::set_Enabled id 0
RunRegionInteraction=Region::RunInteraction id
GetInvName=InventoryItem::GetName id
SetInvItemName=InventoryItem::SetName id
GetInvGraphic=InventoryItem::get_Graphic id
SetInvItemPic=InventoryItem::set_Graphic id
GetInvProperty=InventoryItem::GetProperty id
GetInvPropertyText=InventoryItem::GetTextProperty id
RunInventoryInteraction=InventoryItem::RunInteraction id
IsInventoryInteractionAvailable=InventoryItem::IsInteractionAvailable id
RunDialog=Dialog::Start id
SetDialogOption=Dialog::SetOptionState id
GetDialogOption=Dialog::GetOptionState id
InterfaceOn=GUI::set_Visible id 1
InterfaceOff=GUI::set_Visible id 0
IsGUIOn=GUI::get_Shown id
CentreGUI=GUI::Centre id
SetGUIPosition=GUI::SetPosition id
SetGUISize=GUI::SetSize id
SetGUIClickable=GUI::set_Clickable id
SetGUITransparency=GUI::set_Transparency id
SetGUIZOrder=GUI::set_ZOrder id
SetGUIBackgroundPic=GUI::set_BackgroundGraphic id
SetGUIObjectEnabled=GUIControl::set_Enabled control
SetGUIObjectPosition=GUIControl::SetPosition control
SetGUIObjectSize=GUIControl::SetSize control
SetLabelText=Label::set_Text control
SetButtonText=Button::set_Text control
SetTextBoxText=TextBox::set_Text control
GetTextBoxText=TextBox::GetText control
SetSliderValue=Slider::set_Value control
GetSliderValue=Slider::get_Value control
ListBoxAdd=ListBox::AddItem control
ListBoxClear=ListBox::Clear control
ListBoxRemove=ListBox::RemoveItem control
ListBoxGetNumItems=ListBox::get_ItemCount control
ListBoxGetItemText=ListBox::GetItemText control
ListBoxGetSelected=ListBox::get_SelectedIndex control
ListBoxSetSelected=ListBox::set_SelectedIndex control)";

using Recipe = std::vector<std::string_view>;

const ByName<Recipe>& recipes() {
  static const ByName<Recipe> kRecipes = [] {
    ByName<Recipe> all;
    for (const std::string_view line : bundle::split(kOldFunctions.substr(1), '\n')) {
      const std::vector<std::string_view> sides = bundle::split(line, '=');
      all.emplace(sides.front(), bundle::split(sides.back(), ' '));
    }
    return all;
  }();
  return kRecipes;
}

// Also gives how many arguments that has taken.
std::pair<Thing*, std::size_t> object_for(Call& c, std::string_view how, std::string_view type) {
  World& world = c.world;
  if (how == "player") return {world.player, 0};
  if (how == "static") return {&world.store.statics(type), 0};
  if (how == "first") return {&world.at(type, 0), 0};
  if (how == "id") return {&world.at(type, c.number(0)), 1};
  Thing* control =
      c.forward("GUI::geti_Controls", world.at("GUI", c.number(0)), {c.value(1)}).thing();
  if (control == nullptr) refuse("the GUI has no control " + c.text(1));
  return {control, 2};
}

Value argument_for(const Call& c, std::string_view word) {
  const std::size_t mark = word.find('$');
  if (mark == std::string_view::npos) return ascii::parse_number(word).value_or(0);
  const Value given = c.value(ascii::parse_number<std::size_t>(word.substr(mark + 1)).value_or(0));
  return mark == 0 ? given : c.world.find(word.substr(0, mark), given.number());
}

Value call_replacement(Call& c) {
  const Recipe& recipe = recipes().find(c.member.name)->second;
  const std::string_view name = recipe[0];
  const auto [object, taken] = object_for(c, recipe[1], name.substr(0, name.find(':')));
  std::vector<Value> arguments;
  for (std::size_t i = 2; i < recipe.size(); ++i) arguments.push_back(argument_for(c, recipe[i]));
  for (std::size_t i = taken; recipe.size() == 2 && i < c.arguments.size(); ++i)
    arguments.push_back(c.arguments[i]);
  const Value result = c.forward(name, *object, arguments);
  if (result.thing() != nullptr) return result.thing()->id;
  return name.find("::GetAt") != std::string_view::npos ? Value(-1) : result;
}

}  // namespace

void model_old_functions(Model& model) {
  for (const auto& [name, recipe] : recipes()) model.add_behaviour(name, call_replacement);
}

}  // namespace ccs::stand_in
