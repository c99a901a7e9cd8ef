package dev.drover.jobtracker.store;

import dev.drover.jobtracker.core.Journal;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobRecords;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.WorkerRecord;
import dev.drover.protocol.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * The journal on disk. One thread writes all the groups that have gathered while it was busy in one
 * transaction, with one fsync, and then lets their replies go.
 */
public final class SqliteJournal implements Journal, AutoCloseable {
  private static final long PRUNE_MILLIS = 1000;

  /** After a commit that this many waited for, more are given time to gather for the next. */
  private static final int BUSY_REPLIES = 8;

  private static final long GATHER_NANOS = 2_000_000;

  private static final class Group {
    final List<Runnable> changes = new ArrayList<>();
    final List<Runnable> replies = new ArrayList<>();
  }

  private final Database database;
  private final Tables tables;
  private final Retention retention;
  private final long epoch;
  private final BlockingQueue<Group> sealed = new LinkedBlockingQueue<>();
  private final AtomicInteger unwritten = new AtomicInteger();
  private final Thread writer = new Thread(this::write, "journal");
  private volatile boolean closing;
  private Group open = new Group();

  /** Opens or creates the file, and begins a new epoch. */
  public SqliteJournal(Path file, Settings settings, long wallMillis) {
    database = new Database(file);
    try {
      database.requireFormat();
      database.update("UPDATE tracker SET epoch = max(epoch + 1, ?)", wallMillis);
      epoch = database.first("SELECT epoch FROM tracker", row -> row.getLong(1)).orElseThrow();
      retention = new Retention(database, settings);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
    tables = new Tables(database);
  }

  /** The time of this start, unless the clock has gone back: it exceeds all earlier epochs. */
  public long epoch() {
    return epoch;
  }

  /** Only before {@link #start}. */
  public long lastJobNumber() {
    return database.first("SELECT last_job FROM tracker", row -> row.getLong(1)).orElseThrow();
  }

  /** Hands over the workers, then each unfinished job's records. Only before {@link #start}. */
  public void replay(Consumer<WorkerRecord> workers, LongFunction<Consumer<JobRecord>> jobs) {
    database.forEach(
        "SELECT record FROM workers",
        row -> workers.accept(WorkerRecord.parseFrom(row.getBytes(1))));
    for (long job :
        database.list(
            "SELECT number FROM jobs WHERE finish_time IS NULL ORDER BY number",
            row -> row.getLong(1))) {
      Consumer<JobRecord> records = jobs.apply(job);
      database.forEach(
          "SELECT records FROM journal WHERE job = ? ORDER BY position",
          row -> JobRecords.parseFrom(row.getBytes(1)).getRecordsList().forEach(records),
          job);
    }
  }

  /** After a failure nothing more is written and no reply goes out. */
  public void start(Consumer<Throwable> onFailure) {
    writer.setUncaughtExceptionHandler((thread, failure) -> onFailure.accept(failure));
    writer.start();
  }

  @Override
  public void append(long job, JobRecord record) {
    open.changes.add(() -> tables.append(job, record));
  }

  @Override
  public void keepLogTails(long job, AttemptId attempt, List<LogChunk> tails) {
    open.changes.add(() -> tables.keepLogTails(job, attempt, tails));
  }

  @Override
  public void finish(long job, JobReport report) {
    open.changes.add(() -> tables.finish(job, report));
  }

  @Override
  public void saveWorker(WorkerRecord worker) {
    open.changes.add(
        () ->
            database.update(
                "REPLACE INTO workers VALUES (?, ?)", worker.getWorkerId(), worker.toByteArray()));
  }

  @Override
  public void forgetWorker(String workerId) {
    open.changes.add(() -> database.update("DELETE FROM workers WHERE id = ?", workerId));
  }

  @Override
  public void whenDurable(Runnable reply) {
    open.replies.add(reply);
  }

  @Override
  public void seal() {
    if (open.changes.isEmpty() && open.replies.isEmpty()) {
      return;
    }
    Group group = open;
    open = new Group();
    if (group.changes.isEmpty() && unwritten.get() == 0) {
      group.replies.forEach(Runnable::run);
    } else {
      unwritten.incrementAndGet();
      sealed.add(group);
    }
  }

  /** Writes what has been sealed. The core must have stopped. */
  @Override
  public void close() {
    closing = true;
    sealed.add(new Group());
    try {
      writer.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    database.close();
  }

  private void write() {
    long prunedAt = System.nanoTime();
    List<Group> groups = new ArrayList<>();
    while (!closing || !sealed.isEmpty()) {
      try {
        Group first = sealed.poll(PRUNE_MILLIS, TimeUnit.MILLISECONDS);
        if (first != null) {
          groups.add(first);
          sealed.drainTo(groups);
          commit(groups);
          if (groups.stream().mapToInt(group -> group.replies.size()).sum() >= BUSY_REPLIES) {
            LockSupport.parkNanos(GATHER_NANOS);
          }
          groups.clear();
        }
      } catch (InterruptedException e) {
        throw new IllegalStateException("The journal's thread was interrupted", e);
      }
      if (System.nanoTime() - prunedAt >= TimeUnit.MILLISECONDS.toNanos(PRUNE_MILLIS)) {
        retention.prune(System.currentTimeMillis());
        prunedAt = System.nanoTime();
      }
    }
  }

  private void commit(List<Group> groups) {
    if (groups.stream().anyMatch(group -> !group.changes.isEmpty())) {
      database.inTransaction(
          () -> {
            groups.forEach(group -> group.changes.forEach(Runnable::run));
            tables.flush();
          });
    }
    groups.forEach(group -> group.replies.forEach(Runnable::run));
    unwritten.addAndGet(-groups.size());
  }
}
