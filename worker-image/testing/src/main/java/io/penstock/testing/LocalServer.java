package io.penstock.testing;

/** A server process of our own, in a temporary folder and on a free loopback port. */
public interface LocalServer extends AutoCloseable {

  ServerAddress address();

  /** Ends the server as a crash would, and starts it again on its data. */
  void crashAndRestart();

  @Override
  void close();
}
