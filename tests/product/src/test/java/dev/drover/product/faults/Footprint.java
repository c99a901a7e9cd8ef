package dev.drover.product.faults;

import dev.drover.harness.Command;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What a JVM holds, just after a full collection. */
record Footprint(Map<String, Long> bytesByClass, long residentKb, long threads, long openFiles) {
  private static final Pattern HISTOGRAM_ROW = Pattern.compile("\\d+:\\s+\\d+\\s+(\\d+)\\s+(\\S+)");
  private static final Pattern RESIDENT = Pattern.compile("RssAnon:\\s+(\\d+)");

  static Footprint of(ProcessHandle jvm) {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Map<String, Long> bytesByClass = new HashMap<>();
    HISTOGRAM_ROW
        .matcher(Command.of(jcmd, jvm.pid(), "GC.class_histogram").run().requireSuccess().out())
        .results()
        .forEach(row -> bytesByClass.merge(row.group(2), Long.valueOf(row.group(1)), Long::sum));
    if (bytesByClass.isEmpty()) {
      throw new AssertionError("jcmd gave no histogram");
    }
    Path proc = Path.of("/proc", Long.toString(jvm.pid()));
    String status = Command.of("cat", proc.resolve("status")).run().requireSuccess().out();
    return new Footprint(
        bytesByClass,
        Long.parseLong(RESIDENT.matcher(status).results().findFirst().orElseThrow().group(1)),
        WorkerDisks.entries(proc.resolve("task")).count(),
        WorkerDisks.entries(proc.resolve("fd")).count());
  }

  long liveHeapKb() {
    return bytesByClass.values().stream().mapToLong(Long::longValue).sum() >> 10;
  }

  List<Map.Entry<String, Long>> grownMostSince(Footprint earlier) {
    Map<String, Long> growth = new HashMap<>(bytesByClass);
    earlier.bytesByClass.forEach((type, bytes) -> growth.merge(type, -bytes, Long::sum));
    return growth.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(8)
        .toList();
  }

  @Override
  public String toString() {
    return "%d kB of live heap, %d kB resident, %d threads, %d open files"
        .formatted(liveHeapKb(), residentKb, threads, openFiles);
  }
}
