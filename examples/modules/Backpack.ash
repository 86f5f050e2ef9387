// A module's header says what other scripts may use. It applies to the module's own script and to
// every script after it.

#define BACKPACK_SIZE 3

struct Backpack
{
  // Returns false if there is no room.
  import static bool Add(String item);
  import static String Describe();
};
