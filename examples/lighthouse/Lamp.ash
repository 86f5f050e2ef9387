/// The lighthouse's lamp, which burns for as long as it has oil.
struct Lamp {
  import static void Fill(int frames);
  import static bool IsLit();
};
