import String Weather();
