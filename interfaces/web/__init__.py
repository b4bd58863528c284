"""What the web server needs beside the apps' own views."""
