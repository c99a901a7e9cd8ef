package dev.drover.tasktracker.pool;

import dev.drover.protocol.message.Property;
import dev.drover.tasktracker.machine.Machine;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * All that is fixed when a child JVM starts. Children with equal profiles are interchangeable until
 * first used.
 *
 * @param classpath a job's entries, if they go on the JVM's own class path
 * @param logFolder set if the options are one attempt's own; they may name it, so it must exist
 */
public record JvmProfile(
    int memoryMb,
    List<String> options,
    List<Property> environment,
    List<String> classpath,
    boolean classpathFirst,
    @Nullable Path logFolder) {

  static final JvmProfile DEFAULT =
      new JvmProfile(Machine.DEFAULT_TASK_MEMORY_MB, List.of(), List.of(), List.of(), false, null);

  private static final double HEAP_SHARE = 0.8;
  private static final Pattern HEAP_OPTION =
      Pattern.compile("(?:-Xmx|-XX:MaxHeapSize=)(\\d{1,15})([kmgtKMGT]?)");

  /** The last size that the options give, or else Hadoop's share of the task's memory. */
  public long heapMb() {
    return heapMbAfter(List.of());
  }

  long heapMbAfter(List<String> siteOptions) {
    return chosenHeapMb(options)
        .orElse(chosenHeapMb(siteOptions).orElse((long) Math.ceil(memoryMb * HEAP_SHARE)));
  }

  /** Whether a child could serve another job too. */
  boolean isGeneral() {
    return classpath.isEmpty() && logFolder == null;
  }

  private static OptionalLong chosenHeapMb(List<String> options) {
    OptionalLong chosen = OptionalLong.empty();
    for (String option : options) {
      Matcher heap = HEAP_OPTION.matcher(option);
      if (heap.matches()) {
        String unit = heap.group(2).toLowerCase(Locale.ROOT);
        int shift = unit.isEmpty() ? 0 : 10 * (1 + "kmgt".indexOf(unit));
        chosen = OptionalLong.of((Long.parseLong(heap.group(1)) << shift) >> 20);
      }
    }
    return chosen;
  }
}
