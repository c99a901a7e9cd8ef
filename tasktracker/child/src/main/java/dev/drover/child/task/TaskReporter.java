package dev.drover.child.task;

import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.FetchFailure;
import dev.drover.protocol.message.HotKey;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.message.PhaseStart;
import dev.drover.protocol.message.ShuffleTotals;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/**
 * What a running attempt says about itself, to both Hadoop APIs and to the engine. The task's
 * threads write; the status thread reads.
 */
public final class TaskReporter extends StatusReporter implements Reporter {
  private static final int MAX_STATUS_LENGTH = 512;
  private static final String FRAMEWORK_GROUP = TaskCounter.class.getName();
  private static final String OLD_FRAMEWORK_GROUP = "org.apache.hadoop.mapred.Task$Counter";

  private final long launchNanos;
  private final Runnable reportNow;
  private final Counters counters = new Counters();
  private final Map<TaskCounter, Tally> tallies = new EnumMap<>(TaskCounter.class);
  private final List<PhaseStart> phases = new ArrayList<>();
  private List<FetchFailure> fetchFailures = List.of();
  private ShuffleTotals shuffle = ShuffleTotals.getDefaultInstance();
  private List<HotKey> hotKeys = List.of();
  private long talliedAtLastCheck;
  private volatile boolean progressed;
  private volatile String statusText = "";
  private volatile DoubleSupplier progress = () -> 0;
  private volatile Supplier<String> inputPosition = () -> "";
  private volatile @Nullable InputSplit oldApiSplit;

  /**
   * Starts in the launch phase.
   *
   * @param elapsedMillis the time since the worker received the launch
   * @param reportNow called when there is news that should not wait for the next status
   */
  public TaskReporter(long elapsedMillis, Runnable reportNow) {
    this.launchNanos = System.nanoTime() - elapsedMillis * 1_000_000;
    this.reportNow = reportNow;
    phases.add(PhaseStart.newBuilder().setPhase(Phase.PHASE_LAUNCH).build());
  }

  /** Returns a counter that is cheap enough for every record. Raising it counts as progress. */
  public synchronized Tally tally(TaskCounter name) {
    return tallies.computeIfAbsent(name, key -> new Tally(key.name()));
  }

  public synchronized void enterPhase(Phase phase) {
    phases.add(PhaseStart.newBuilder().setPhase(phase).setOffsetMillis(elapsedMillis()).build());
    progress();
  }

  /** Sets what gives the fraction done. Any thread may call it. */
  public void followProgress(DoubleSupplier fractionDone) {
    progress = fractionDone;
  }

  public void followInputPosition(Supplier<String> position) {
    inputPosition = position;
  }

  /** Returns the file and offset of the record being mapped, or empty text. */
  public String inputPosition() {
    return inputPosition.get();
  }

  public void setOldApiSplit(InputSplit split) {
    oldApiSplit = split;
  }

  public synchronized void setShuffleTotals(ShuffleTotals totals) {
    shuffle = totals;
  }

  public synchronized void setHotKeys(List<HotKey> keys) {
    hotKeys = keys;
  }

  public void setFetchFailures(List<FetchFailure> failures) {
    synchronized (this) {
      fetchFailures = failures;
    }
    reportNow.run();
  }

  /** Returns whether the task has shown life since the last call. */
  public synchronized boolean takeProgress() {
    long tallied = 0;
    for (Tally tally : tallies.values()) {
      tallied += tally.getValue();
    }
    boolean alive = progressed || tallied != talliedAtLastCheck;
    progressed = false;
    talliedAtLastCheck = tallied;
    return alive;
  }

  /** Returns all counters, with the tallies as they stand now. */
  public synchronized Counters counters() {
    tallies.forEach((name, tally) -> counters.findCounter(name).setValue(tally.getValue()));
    return counters;
  }

  /** Fills in all but the id, state, counters, failure and committer. */
  public synchronized void describe(AttemptStatus.Builder status) {
    status
        .setProgress(getProgress())
        .setStatusText(statusText)
        .addAllPhases(phases)
        .setShuffle(shuffle)
        .addAllHotKeys(hotKeys)
        .addAllFetchFailures(fetchFailures)
        .setElapsedMillis(elapsedMillis());
  }

  @Override
  public void progress() {
    // Some record readers call this for every record, and a volatile read is cheaper than a write.
    if (!progressed) {
      progressed = true;
    }
  }

  @Override
  public float getProgress() {
    double fraction = progress.getAsDouble();
    return fraction > 0 ? (float) Math.min(fraction, 1) : 0;
  }

  @Override
  public void setStatus(@Nullable String status) {
    String text = String.valueOf(status);
    statusText = text.substring(0, Math.min(text.length(), MAX_STATUS_LENGTH));
    progress();
  }

  @Override
  public Counters.@Nullable Counter getCounter(@Nullable Enum<?> name) {
    if (name instanceof TaskCounter framework) {
      return tally(framework);
    }
    return name == null ? null : counters.findCounter(name);
  }

  @Override
  public Counters.Counter getCounter(String group, String name) {
    if (FRAMEWORK_GROUP.equals(group) || OLD_FRAMEWORK_GROUP.equals(group)) {
      for (TaskCounter framework : TaskCounter.values()) {
        if (framework.name().equals(name)) {
          return tally(framework);
        }
      }
    }
    return counters.findCounter(group, name);
  }

  @Override
  public void incrCounter(Enum<?> name, long amount) {
    (name instanceof TaskCounter framework ? tally(framework) : counters.findCounter(name))
        .increment(amount);
    progress();
  }

  @Override
  public void incrCounter(String group, String name, long amount) {
    getCounter(group, name).increment(amount);
    progress();
  }

  @Override
  public InputSplit getInputSplit() {
    InputSplit split = oldApiSplit;
    if (split == null) {
      throw new UnsupportedOperationException("Input only available on map");
    }
    return split;
  }

  private long elapsedMillis() {
    return (System.nanoTime() - launchNanos) / 1_000_000;
  }
}
