package dev.drover.child.isolation;

import dev.drover.child.sort.Recycler;
import java.io.File;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/**
 * Notices what tasks leave in the libraries that they share: open files, classes and objects. Only
 * a full collection can tell those from garbage, so one is made when there is reason to look.
 */
public final class Growth {
  private static final int MAX_OPEN_FILES = 700;
  private static final int MAX_CLASSES = 30_000;
  private static final int TASKS_BETWEEN_FILE_COUNTS = 8;
  private static final int TASKS_BETWEEN_COLLECTIONS = 1000;
  private static final long MAX_LIVE_BYTES = 96L << 20;

  private final ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
  private int tasks;

  /** Call once after each task. Returns what has grown too far, or null. */
  public @Nullable String find() {
    tasks++;
    if (tasks % TASKS_BETWEEN_FILE_COUNTS == 0 && openFiles() > MAX_OPEN_FILES) {
      return "tasks left more than " + MAX_OPEN_FILES + " files open";
    }
    if (tasks % TASKS_BETWEEN_COLLECTIONS != 0 && classes.getLoadedClassCount() <= MAX_CLASSES) {
      return null;
    }
    System.gc();
    if (classes.getLoadedClassCount() > MAX_CLASSES * 2 / 3) {
      return "tasks left " + classes.getLoadedClassCount() + " classes loaded";
    }
    Runtime runtime = Runtime.getRuntime();
    long live = runtime.totalMemory() - runtime.freeMemory() - Recycler.idleBytes();
    return live > MAX_LIVE_BYTES ? "tasks left " + (live >> 20) + " MB of objects" : null;
  }

  private static int openFiles() {
    String[] descriptors = new File("/dev/fd").list();
    return descriptors == null ? 0 : descriptors.length;
  }
}
