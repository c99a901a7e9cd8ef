package dev.drover.child.sort;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Keeps the collector's large arrays between tasks, so that the garbage collector need not copy new
 * ones into the old generation for each map. They are held softly: a task that needs the heap gets
 * it. Recycled arrays keep their old content.
 */
public final class Recycler {
  /** Just under a power of two, so that a page with its header fills whole heap regions. */
  static final int PAGE_BYTES = (1 << 20) - 64;

  private static final int MIN_RECYCLED_LONGS = 1 << 14;

  private static final class Idle {
    final Deque<byte[]> pages = new ArrayDeque<>();
    final List<long[]> arrays = new ArrayList<>();
    long bytes;
  }

  private static SoftReference<Idle> kept = new SoftReference<>(new Idle());

  private Recycler() {}

  static synchronized byte[] takePage() {
    Idle idle = idle();
    byte[] page = idle.pages.pollLast();
    if (page == null) {
      return new byte[PAGE_BYTES];
    }
    idle.bytes -= PAGE_BYTES;
    return page;
  }

  static synchronized void givePage(byte[] page) {
    if (page.length == PAGE_BYTES) {
      Idle idle = idle();
      idle.pages.add(page);
      idle.bytes += PAGE_BYTES;
    }
  }

  /** Returns an array of at least the given length, and at most twice that. */
  public static synchronized long[] takeLongs(int length) {
    Idle idle = idle();
    for (int i = 0; i < idle.arrays.size(); i++) {
      int candidate = idle.arrays.get(i).length;
      if (candidate >= length && candidate / 2 < length) {
        idle.bytes -= (long) candidate * Long.BYTES;
        return idle.arrays.remove(i);
      }
    }
    return new long[length];
  }

  /** Drops what is kept if that would pass half the heap, as after jobs of many shapes. */
  public static synchronized void giveLongs(long[] array) {
    Idle idle = idle();
    long bytes = (long) array.length * Long.BYTES;
    if (idle.bytes + bytes > Runtime.getRuntime().maxMemory() / 2) {
      idle.arrays.clear();
      idle.bytes = (long) idle.pages.size() * PAGE_BYTES;
    }
    if (array.length >= MIN_RECYCLED_LONGS) {
      idle.arrays.add(array);
      idle.bytes += bytes;
    }
  }

  public static synchronized long idleBytes() {
    return idle().bytes;
  }

  private static Idle idle() {
    Idle idle = kept.get();
    if (idle == null) {
      idle = new Idle();
      kept = new SoftReference<>(idle);
    }
    return idle;
  }
}
