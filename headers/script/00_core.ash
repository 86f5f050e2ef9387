// What every script takes for granted. The standard headers are compiled in file-name order.
// Names, parameter names and values are those of AGS, as scripts and compiled objects rely on them.

#ifdef SCRIPT_EXT_AGS4
// Types in this module are the same types as AGS's own, whichever compiler made an object.
#module ags
#endif

#define function int

#ifndef SCRIPT_EXT_FORMATCHECK
#define __format
#endif

enum bool { false = 0, true = 1 };

// Locale-aware styles compare as the plain ones do.
enum StringCompareStyle {
  eCaseInsensitive = 0,
  eCaseSensitive = 1,
  eCaseInsensitiveLocaleAware = 2,
  eCaseSensitiveLocaleAware = 3
};

#ifdef SCRIPT_API_v400
// Bits, to be combined with |. Pieces are trimmed first, and then dropped if empty.
enum StringSplitOptions { eStrSplit_None = 0, eStrSplit_RemoveEmpty = 1, eStrSplit_Trim = 2 };
#endif

#ifdef SCRIPT_EXT_MANAGEDBASE
internalstring autoptr builtin managed struct String;

// The parent of every managed struct declared after it.
managedbase struct Anything {
  readonly import attribute String TypeName;
};
#endif

// Text that never changes: every edit gives a new String. Indices count characters, from 0.
internalstring autoptr builtin managed struct String {
  // Fills placeholders such as %d, %f, %s and %c, as printf does in C.
  import static String Format(__format const string format, ...);
  import static bool IsNullOrEmpty(String stringToCheck);

  readonly import attribute int Length;
  // The code of a character, or 0 outside the text.
  readonly import attribute int Chars[];
  // The number that the text begins with, or 0.
  readonly import attribute int AsInt;
  readonly import attribute float AsFloat;

  import String Append(const string appendText);
  import String AppendChar(int extraChar);
  import String Copy();
  import String LowerCase();
  import String UpperCase();
  import String Replace(const string lookForText, const string replaceWithText,
                        StringCompareStyle style = eCaseInsensitive);
  import String ReplaceCharAt(int index, int newChar);
  // Up to `length` characters. It is an error to start past the end.
  import String Substring(int index, int length);
  import String Truncate(int length);

  // Below 0 if this text sorts first, 0 if the two are equal.
  import int CompareTo(const string otherString, StringCompareStyle style = eCaseInsensitive);
  import bool StartsWith(const string startsWithText, StringCompareStyle style = eCaseInsensitive);
  import bool EndsWith(const string endsWithText, StringCompareStyle style = eCaseInsensitive);
  // Not a bool: the index of the first match, ignoring case, or -1.
  import int Contains(const string needle);

#ifdef SCRIPT_EXT_AGS4
  // The first match among `count` characters from `index`, or -1. A count of 0 means all the rest.
  import int IndexOf(const string needle, StringCompareStyle style = eCaseInsensitive,
                     int index = 0, int count = 0);
#else
  // The first match, ignoring case, or -1.
  import int IndexOf(const string needle);
#endif

#ifdef SCRIPT_API_v400
  import String Trim();
  import String[] Split(const string separator, StringSplitOptions options = eStrSplit_None);
  import static String Join(String items[], const string separator);
#endif
};

managed struct Point {
  int x, y;
};

// Shows one line of formatted text.
import void Display(__format const string message, ...);
// Stops the script with an error.
import void AbortGame(__format const string message, ...);

// Lets frames pass, where the host has a scheduler. Any other declaration of the name takes its place.
_tryimport void Wait(int waitLoops);
