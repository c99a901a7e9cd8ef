package dev.drover.child.lifecycle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** What Linux says of this process. On other systems, everything is zero. */
final class ProcessUse {
  record Memory(long virtualBytes, long residentBytes) {}

  private static final int MILLIS_PER_TICK = 10;
  private static final int MAX_FILE_BYTES = 4096;

  private ProcessUse() {}

  /** Includes the time of subprocesses that have ended. */
  static long cpuMillis() {
    String stat = read("/proc/self/stat");
    // Numbered from the state, the third field in proc(5): the name before it may hold spaces.
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", 16);
    long ticks = 0;
    for (int field = 11; field <= 14 && field < fields.length; field++) {
      ticks += Long.parseLong(fields[field]);
    }
    return ticks * MILLIS_PER_TICK;
  }

  static Memory memory() {
    String status = read("/proc/self/status");
    return new Memory(bytes(status, "VmSize:"), bytes(status, "VmRSS:"));
  }

  private static long bytes(String status, String label) {
    int start = status.indexOf(label);
    int end = start < 0 ? -1 : status.indexOf("kB", start);
    return end < 0
        ? 0
        : 1024 * Long.parseLong(status.substring(start + label.length(), end).strip());
  }

  private static String read(String name) {
    try (InputStream in = new FileInputStream(name)) {
      byte[] bytes = new byte[MAX_FILE_BYTES];
      return new String(bytes, 0, Math.max(0, in.read(bytes)), ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }
}
