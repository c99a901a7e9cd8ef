package dev.drover.child.collect;

import dev.drover.child.shuffle.ShuffleLedger;
import dev.drover.child.sort.SortBuffer;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.Engine;
import dev.drover.child.task.PairWriter;
import dev.drover.child.task.Tally;
import dev.drover.child.task.TaskReporter;
import dev.drover.protocol.message.Phase;
import dev.drover.protocol.shuffle.Segment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/**
 * Partitions, sorts and combines a map's output, and writes its output file on closing.
 *
 * <p>Any thread may write. The first to do so gets a batch of its own and locks only when that is
 * full; all others share a second batch under the lock.
 */
public final class MapOutputCollector extends PairWriter {
  private final Engine engine;
  private final TaskReporter reporter;
  private final Path outputFile;
  private final Partitioning partitioning;
  private final SortBuffer buffer;
  private final @Nullable DuplicateTable duplicates;
  private final Spills spills;
  private final Batch ownersBatch;
  private final Batch sharedBatch;
  private final Tally outputRecords;
  private final Tally outputBytes;

  /** Set if the table partitions each distinct record, which spares doing it for every write. */
  private final boolean partitionsLater;

  /** Read without the lock: a thread finds itself here only if it stored itself. */
  private @Nullable Thread owner;

  private long records;

  /** Kept, since a mapper may swallow it and carry on, and records have been lost by then. */
  private @Nullable Throwable fault;

  public MapOutputCollector(Attempt attempt) throws IOException, ClassNotFoundException {
    engine = Engine.of(attempt);
    reporter = attempt.reporter();
    outputFile = Path.of(attempt.order().getMapOutputFile());
    partitioning = new Partitioning(attempt.conf(), attempt.context(), engine.types());
    Combiner combiner = Combiner.of(attempt, engine);
    boolean combines = combiner != null;
    buffer = new SortBuffer(engine.order(), attempt.conf().getNumReduceTasks(), combines);
    long tableBytes = engine.memory().maxSortBytes() / 3;
    duplicates = combines ? new DuplicateTable(buffer, partitioning, tableBytes) : null;
    spills = new Spills(attempt, engine, combiner);
    partitionsLater = combines && partitioning.followsFromKey();
    ownersBatch = new Batch(engine.types(), combines && !partitionsLater);
    sharedBatch = new Batch(engine.types(), combines && !partitionsLater);
    outputRecords = reporter.tally(TaskCounter.MAP_OUTPUT_RECORDS);
    outputBytes = reporter.tally(TaskCounter.MAP_OUTPUT_BYTES);
    reporter.tally(TaskCounter.COMBINE_INPUT_RECORDS);
  }

  @Override
  public void write(Object key, Object value) throws IOException {
    int partition = partitionsLater ? 0 : partitioning.of(key, value);
    if (Thread.currentThread() != owner) {
      writeShared(key, value, partition);
    } else if (ownersBatch.add(key, value, partition)) {
      absorb(ownersBatch);
    }
    // For those who watch; racing threads may lose a count, which closing puts right.
    outputRecords.increment(1);
  }

  @Override
  public synchronized void close(TaskAttemptContext context)
      throws IOException, InterruptedException {
    absorb(ownersBatch);
    absorb(sharedBatch);
    outputRecords.setValue(records);
    reporter.enterPhase(Phase.PHASE_SORT);
    sort();
    List<Segment> segments = spills.finish(buffer, outputFile);
    buffer.clear();
    ShuffleLedger ledger = new ShuffleLedger();
    Tally materializedBytes = reporter.tally(TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES);
    for (int partition = 0; partition < segments.size(); partition++) {
      ledger.add(partition, segments.get(partition));
      materializedBytes.increment(segments.get(partition).storedLength());
    }
    reporter.setShuffleTotals(ledger.totals());
  }

  private synchronized void writeShared(Object key, Object value, int partition)
      throws IOException {
    Batch batch = sharedBatch;
    if (owner == null) {
      owner = Thread.currentThread();
      batch = ownersBatch;
    }
    if (batch.add(key, value, partition)) {
      absorb(batch);
    }
  }

  private synchronized void absorb(Batch batch) throws IOException {
    try {
      if (fault == null) {
        store(batch);
        return;
      }
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      fault = e;
    }
    batch.clear();
    throw new IOException("Collecting the map's output failed: " + fault, fault);
  }

  private void store(Batch batch) throws IOException, InterruptedException {
    if (duplicates != null) {
      duplicates.add(batch);
    } else {
      byte[] bytes = batch.sink.bytes();
      int[] starts = batch.starts;
      for (int i = 0; i < batch.size; i++) {
        buffer.add(bytes, starts[i], starts[i + 1] - starts[i], batch.partitions[i]);
      }
    }
    records += batch.size;
    outputBytes.increment(batch.payloadBytes);
    batch.clear();
    long memoryBytes = buffer.memoryBytes() + (duplicates == null ? 0 : duplicates.memoryBytes());
    if (!engine.memory().allowsSorting(memoryBytes)
        || (duplicates != null && duplicates.isSaturated())) {
      sort();
      spills.spill(buffer);
      buffer.clear();
    }
  }

  private void sort() {
    if (duplicates != null) {
      duplicates.drain();
    }
    buffer.sort(reporter::progress);
  }
}
