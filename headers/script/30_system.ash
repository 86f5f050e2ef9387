// The clock, the log and files.

#ifdef SCRIPT_EXT_AGS4
#module ags
#endif

// A moment from 1970 to 2037, in local time. An invalid one has zeros, and a RawTime of -1.
builtin managed struct DateTime {
  readonly import static attribute DateTime* Now;
  readonly import attribute int Year;
  readonly import attribute int Month;
  readonly import attribute int DayOfMonth;
  readonly import attribute int Hour;
  readonly import attribute int Minute;
  readonly import attribute int Second;
  readonly import attribute int RawTime;  // Seconds since 1970 began in UTC.
#ifdef SCRIPT_API_v362
  import static DateTime* CreateFromDate(int year, int month, int day,
                                         int hour = 0, int minute = 0, int second = 0);
  import static DateTime* CreateFromRawTime(int rawTime);
#endif
#ifdef SCRIPT_API_v363
  readonly import attribute int Millisecond;
#endif
};

#ifdef SCRIPT_API_v360
enum LogLevel { eLogAlert = 1, eLogFatal, eLogError, eLogWarn, eLogInfo, eLogDebug };

builtin struct System {
  import static void Log(LogLevel level, __format const string format, ...);
#ifdef SCRIPT_API_v363
  readonly import static attribute String LocaleName;
#endif
};
#endif

enum FileMode { eFileRead = 1, eFileWrite, eFileAppend };
#ifdef SCRIPT_API_v340
enum FileSeek { eSeekBegin = 0, eSeekCurrent, eSeekEnd };
#endif
#ifdef SCRIPT_API_v362
enum FileSortStyle { eFileSort_None = 0, eFileSort_Name, eFileSort_Time };
#endif

// Paths start with a folder that the host has mapped, as in "$SAVEGAMEDIR$/scores.dat".
builtin managed struct File {
  import static File* Open(const string filename, FileMode mode);  // Null on failure.
  import static bool Exists(const string filename);
  import static bool Delete(const string filename);
  import void Close();
  readonly import attribute bool EOF;
  readonly import attribute bool Error;

  // Without "Raw", a value is written with a tag or a length.
  import void WriteInt(int value);
  import int ReadInt();
  import void WriteString(const string text);
  import String ReadStringBack();
  import void WriteRawLine(const string text);
  import String ReadRawLineBack();
  import void WriteRawChar(int value);
  import int ReadRawChar();
  import int ReadRawInt();
#ifndef STRICT_STRINGS
  import void ReadString(string buffer);
  import void ReadRawLine(string buffer);
#endif
#ifdef SCRIPT_API_v340
  import int Seek(int offset, FileSeek origin = eSeekCurrent);
  readonly import attribute int Position;
#endif
#ifdef SCRIPT_API_v36026
  import void WriteRawInt(int value);
#endif
#ifdef SCRIPT_API_v361
  import static String ResolvePath(const string filename);
  readonly import attribute String Path;
#endif
#ifdef SCRIPT_API_v362
  import static bool Copy(const string old_filename, const string new_filename);
  import static bool Rename(const string old_filename, const string new_filename);
  import static DateTime* GetFileTime(const string filename);
  import static String[] GetFiles(const string fileMask,
                                  FileSortStyle fileSortStyle = eFileSort_Name,
                                  SortDirection sortDirection = eSortAscending);
  import void WriteFloat(float value);
  import float ReadFloat();
  import void WriteRawFloat(float value);
  import float ReadRawFloat();
  import int WriteRawBytes(char bytes[], int index, int count);
  import int ReadRawBytes(char bytes[], int index, int count);
#endif
};
