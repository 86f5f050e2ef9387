// The game notes its events, and a test takes those since it last asked.
import void Note(const string event, int number = -1);
import String Trail();
import int frames, free_frames;
import int BellSpeed();
import void RaiseLevel(int gadget);
