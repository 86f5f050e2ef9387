// The entries that depend on core see this header.

managed struct Quest
{
  String Title;
  int Reward;
};

import int gold;
import void Earn(int amount);
