import void Say(const string text);
