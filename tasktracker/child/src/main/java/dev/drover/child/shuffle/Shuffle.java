package dev.drover.child.shuffle;

import dev.drover.child.merge.Run;
import dev.drover.child.record.ScratchException;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.Engine;
import dev.drover.child.task.MapOutputDirectory;
import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.message.FetchFailure;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.MapOutputSource;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.shuffle.Segment;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a reducer's partition from every map, as the maps finish. Output on this worker is read
 * in place; output that cannot be had is reported and tried again until a new location arrives.
 */
public final class Shuffle {
  private static final long RETRY_CHECK_MILLIS = 250;
  private static final int DEFAULT_PARALLEL_COPIES = 5;

  /** Reading this much at once is cheaper than opening the file again for the merge. */
  private static final long MAX_COPIED_LOCAL_BYTES = 1 << 14;

  private final TaskReporter reporter;
  private final MapOutputDirectory directory;
  private final int partition;
  private final int parallelCopies;
  private final RunStore store;
  private final RemoteFetcher remote;

  /** By map. */
  private final @Nullable Fetch[] fetched;

  private final BitSet settled = new BitSet();
  private final Map<Integer, Fetch> wanted = new LinkedHashMap<>();
  private List<FetchFailure> reported = List.of();

  public Shuffle(Attempt attempt, Engine engine) {
    reporter = attempt.reporter();
    directory = attempt.mapOutputs();
    partition = attempt.order().getId().getTask();
    parallelCopies =
        attempt.conf().getInt(MRJobConfig.SHUFFLE_PARALLEL_COPIES, DEFAULT_PARALLEL_COPIES);
    store = new RunStore(engine.scratch(), engine.memory().fetchBytes());
    remote = new RemoteFetcher(attempt.order(), store, reporter::progress);
    fetched = new Fetch[attempt.order().getJob().getJob().getSpec().getMaps()];
  }

  /** Returns the runs in map order. The fetch is the given share of the attempt's progress. */
  public List<Run> fetchAll(double share) throws IOException, InterruptedException {
    reporter.enterPhase(Phase.PHASE_FETCH);
    while (settled.cardinality() < fetched.length) {
      boolean anyDue = wanted.values().stream().anyMatch(Fetch::isDue);
      directory.take(anyDue ? 0 : RETRY_CHECK_MILLIS).forEach(this::learn);
      fetchDue();
      reportFailures();
      double fraction = share * settled.cardinality() / fetched.length;
      reporter.followProgress(() -> fraction);
      reporter.progress();
    }
    return account();
  }

  private void learn(MapOutputSource source) {
    MapOutputLocation location = source.getLocation();
    int map = location.getMap();
    Fetch held = fetched[map];
    // A copy outlives the map's file. If a re-run differs, the JobTracker restarts this reducer.
    boolean keep =
        held != null
            && location.getState() != MapOutputLocation.State.SKIPPED
            && (!held.inPlace || held.location().equals(location));
    Fetch trying = wanted.get(map);
    if (keep || (trying != null && trying.source.equals(source))) {
      return;
    }
    fetched[map] = null;
    wanted.remove(map);
    settled.set(map, location.getState() == MapOutputLocation.State.SKIPPED);
    if (location.getState() == MapOutputLocation.State.AVAILABLE) {
      wanted.put(map, new Fetch(source));
    }
  }

  private void fetchDue() throws IOException, InterruptedException {
    List<Fetch> due = wanted.values().stream().filter(Fetch::isDue).toList();
    Map<String, List<Fetch>> byWorker = new LinkedHashMap<>();
    for (Fetch fetch : due) {
      if (fetch.source.getLocalFile().isEmpty()) {
        byWorker.computeIfAbsent(fetch.server(), key -> new ArrayList<>()).add(fetch);
      } else {
        openLocal(fetch);
      }
    }
    fetchRemote(byWorker.values());
    for (Fetch fetch : due) {
      int map = fetch.location().getMap();
      if (fetch.takeNewFailure()) {
        reporter.tally(TaskCounter.FAILED_SHUFFLE).increment(1);
      }
      if (fetch.run != null) {
        fetched[map] = wanted.remove(map);
        settled.set(map);
      }
    }
  }

  private void openLocal(Fetch fetch) throws ScratchException {
    String file = fetch.source.getLocalFile();
    try (FileInputStream in = new FileInputStream(file)) {
      Segment segment = Segment.read(in.getChannel(), partition);
      if (segment.storedLength() <= MAX_COPIED_LOCAL_BYTES) {
        in.getChannel().position(segment.offset());
        fetch.run = store.store(segment, in);
      } else {
        fetch.run = Run.inFile(Path.of(file), segment, blame(fetch, reporter));
        fetch.inPlace = true;
      }
    } catch (ScratchException e) {
      throw e;
    } catch (IOException e) {
      fetch.fail(String.valueOf(e.getMessage()), true);
    }
  }

  private static UnaryOperator<IOException> blame(Fetch fetch, TaskReporter reporter) {
    return fault -> {
      String reason = String.valueOf(fault.getMessage());
      reporter.setFetchFailures(List.of(fetch.describe(reason, true)));
      return new FetchException(
          "The output of map " + fetch.location().getMap() + " is lost: " + reason, fault);
    };
  }

  /** Works with a few threads, each taking one worker after another. */
  private void fetchRemote(Collection<List<Fetch>> workers)
      throws IOException, InterruptedException {
    List<List<Fetch>> rotated = new ArrayList<>(workers);
    // Reducers start at different workers, so that they do not all queue at the first.
    Collections.rotate(rotated, partition);
    Queue<List<Fetch>> queue = new ConcurrentLinkedQueue<>(rotated);
    List<FutureTask<?>> shares = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < Math.min(workers.size(), Math.max(1, parallelCopies)); i++) {
      FutureTask<?> share = new FutureTask<>(() -> fetchFrom(queue));
      shares.add(share);
      threads.add(new Thread(share, "fetcher-" + i));
    }
    threads.forEach(Thread::start);
    for (int i = 0; i < threads.size(); i++) {
      threads.get(i).join();
      try {
        shares.get(i).get();
      } catch (ExecutionException e) {
        throw new IOException("Fetching map output failed", e.getCause());
      }
    }
  }

  private boolean fetchFrom(Queue<List<Fetch>> queue) throws ScratchException {
    for (List<Fetch> fetches = queue.poll(); fetches != null; fetches = queue.poll()) {
      remote.fetch(fetches);
    }
    return true;
  }

  /** Names each lost output, but only one for each worker that cannot be reached. */
  private void reportFailures() {
    List<FetchFailure> failures = new ArrayList<>();
    Set<String> unreachable = new HashSet<>();
    for (Fetch fetch : wanted.values()) {
      FetchFailure failure = fetch.failure();
      if (failure != null && (failure.getOutputLost() || unreachable.add(fetch.server()))) {
        failures.add(failure);
      }
    }
    if (!failures.equals(reported)) {
      reported = failures;
      reporter.setFetchFailures(failures);
    }
  }

  private List<Run> account() {
    List<Run> runs = new ArrayList<>();
    ShuffleLedger ledger = new ShuffleLedger();
    long storedBytes = 0;
    for (Fetch fetch : fetched) {
      if (fetch != null && fetch.run != null) {
        runs.add(fetch.run);
        ledger.add(partition, fetch.run.segment());
        storedBytes += fetch.run.segment().storedLength();
      }
    }
    reporter.tally(TaskCounter.SHUFFLED_MAPS).increment(runs.size());
    reporter.tally(TaskCounter.MERGED_MAP_OUTPUTS).increment(runs.size());
    reporter.tally(TaskCounter.REDUCE_SHUFFLE_BYTES).increment(storedBytes);
    reporter.setShuffleTotals(ledger.totals());
    return runs;
  }
}
