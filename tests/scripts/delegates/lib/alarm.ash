delegate void Ringer(int times);
import void Ring(int times);
import void SetAlarm(Ringer ringer);
import void SoundAlarm();
import Ringer DefaultRinger();
