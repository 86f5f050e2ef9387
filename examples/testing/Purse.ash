import void Earn(int coins);
import bool Spend(int coins);
import int gold;
