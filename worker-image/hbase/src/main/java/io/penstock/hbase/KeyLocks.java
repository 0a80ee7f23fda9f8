package io.penstock.hbase;

import io.penstock.engine.Failure;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;

/** Lets one of a worker's threads at a time look at a row and write it. */
final class KeyLocks {
  private final Set<ByteBuffer> held = new HashSet<>();

  /** It takes all keys at once, so that no two threads wait for each other. */
  long whileHolding(Set<ByteBuffer> keys, LongSupplier work) {
    take(keys);
    try {
      return work.getAsLong();
    } finally {
      release(keys);
    }
  }

  private synchronized void take(Set<ByteBuffer> keys) {
    try {
      while (!Collections.disjoint(held, keys)) {
        wait();
      }
    } catch (InterruptedException e) {
      throw Failure.stopped();
    }
    held.addAll(keys);
  }

  private synchronized void release(Set<ByteBuffer> keys) {
    held.removeAll(keys);
    notifyAll();
  }
}
