// The old type `string` is a buffer of 200 bytes. Text that does not fit is cut short.

#ifndef STRICT_STRINGS
import void StrCopy(string dest, const string source);
import void StrCat(string main, const string newbit);
import void StrFormat(string dest, const string format, ...);
import void StrSetCharAt(string text, int position, int newChar);
import void StrToLowerCase(string text);
import void StrToUpperCase(string text);
import int StrLen(const string text);
import int StrGetCharAt(const string text, int position);
import int StrComp(const string str1, const string str2);
import int StrCaseComp(const string str1, const string str2);
import int StrContains(const string haystack, const string needle);
import int StringToInt(const string text);

#define strcpy StrCopy
#define strcat StrCat
#define strlen StrLen
#define strcmp StrComp
#endif
