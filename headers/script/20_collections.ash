// Collections of text, and sorting.

#ifdef SCRIPT_EXT_AGS4
#module ags
#endif

enum SortStyle { eNonSorted = 0, eSorted = 1 };
enum SortDirection { eSortNoDirection = 0, eSortAscending = 1, eSortDescending = 2 };

#ifdef SCRIPT_API_v350
// Maps text to text. Keys ignore case unless asked not to.
builtin managed struct Dictionary {
  import static Dictionary* Create(SortStyle sortStyle = eNonSorted,
                                   StringCompareStyle compareStyle = eCaseInsensitive);

  readonly import attribute int ItemCount;
  readonly import attribute SortStyle SortStyle;
  readonly import attribute StringCompareStyle CompareStyle;

  // Null if the key is absent.
  import String Get(const string key);
  import bool Set(const string key, const string value);
  import bool Contains(const string key);
  // Whether the key was there.
  import bool Remove(const string key);
  import void Clear();

  // Both give the same order, and null when the dictionary is empty.
  import String[] GetKeysAsArray();
  import String[] GetValuesAsArray();
};

// Holds each text once. Items ignore case unless asked not to.
builtin managed struct Set {
  import static Set* Create(SortStyle sortStyle = eNonSorted,
                            StringCompareStyle compareStyle = eCaseInsensitive);

  readonly import attribute int ItemCount;
  readonly import attribute SortStyle SortStyle;
  readonly import attribute StringCompareStyle CompareStyle;

  // Whether the item was new.
  import bool Add(const string item);
  import bool Contains(const string item);
  // Whether the item was there.
  import bool Remove(const string item);
  import void Clear();

  // Null when the set is empty.
  import String[] GetItemsAsArray();
};
#endif

#ifdef SCRIPT_API_v363
// Sorts dynamic arrays in place.
builtin struct Utils {
  import static void SortInts(int intArr[], SortDirection direction);
  import static void SortFloats(float floatArr[], SortDirection direction);
  // Null Strings count as the least.
  import static void SortStrings(String stringArr[], StringCompareStyle style,
                                 SortDirection direction);
};
#endif
