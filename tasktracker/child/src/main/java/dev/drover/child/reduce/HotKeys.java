package dev.drover.child.reduce;

import dev.drover.child.record.Encoding;
import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.message.HotKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Reports a reducer's largest groups. A group too small to matter costs one comparison. */
final class HotKeys {
  private static final int KEPT = 5;
  private static final int MIN_RECORDS = 100;
  private static final int MAX_KEY_CHARACTERS = 200;

  /** A group that is still being read is reported each time it grows by this many records. */
  private static final int REPORT_INTERVAL = 1 << 20;

  private final Encoding.Decoder keys;
  private final TaskReporter reporter;
  private List<HotKey> largest = List.of();
  private long threshold = MIN_RECORDS;

  HotKeys(Encoding.Decoder keys, TaskReporter reporter) {
    this.keys = keys;
    this.reporter = reporter;
  }

  /** Called for each record, with the size of its group so far. */
  void observe(long size, boolean groupEnds, byte[] key, int offset, int length)
      throws IOException {
    if (size >= threshold && (groupEnds || size % REPORT_INTERVAL == 0)) {
      report(size, groupEnds, keys.read(null, key, offset, length));
    }
  }

  private void report(long size, boolean groupEnds, Object key) {
    List<HotKey> all = new ArrayList<>(largest);
    all.add(HotKey.newBuilder().setKey(describe(key)).setRecords(size).build());
    all.sort(Comparator.comparingLong(HotKey::getRecords).reversed());
    List<HotKey> top = List.copyOf(all.subList(0, Math.min(KEPT, all.size())));
    reporter.setHotKeys(top);
    if (groupEnds) {
      largest = top;
      threshold = top.size() < KEPT ? MIN_RECORDS : top.get(KEPT - 1).getRecords() + 1;
    }
  }

  /** Hadoop never calls the key's toString, so a faulty one must not fail the task. */
  private static String describe(Object key) {
    try {
      String text = key.toString();
      return text.substring(0, Math.min(text.length(), MAX_KEY_CHARACTERS));
    } catch (RuntimeException e) {
      return "a " + key.getClass().getName();
    }
  }
}
