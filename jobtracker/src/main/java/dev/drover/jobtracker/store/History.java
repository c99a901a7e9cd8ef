package dev.drover.jobtracker.store;

import com.google.protobuf.ByteString;
import dev.drover.jobtracker.counters.CounterTable;
import dev.drover.jobtracker.view.Figures;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.JobRecords;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.ListAttemptsRequest;
import dev.drover.protocol.message.ListAttemptsResponse;
import dev.drover.protocol.message.ListJobsResponse;
import dev.drover.protocol.message.LogChunk;
import dev.drover.protocol.message.LogRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;

/**
 * Reads finished jobs, and the ended attempts of any job. Any thread may call it, and it never
 * holds up the journal.
 */
public final class History implements AutoCloseable {
  static final String ONE_ATTEMPT = "job = ? AND kind = ? AND task = ? AND attempt = ?";

  private final Path file;
  private final Deque<Database> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  /** What is known of a job from its acceptance on. */
  public record Entry(long number, String owner, String configurationSha256) {}

  public History(Path file) {
    this.file = file;
  }

  /** What a search looks through. */
  public static String searchText(JobSummary job) {
    return fold(String.join("\n", job.getJobId(), job.getName(), job.getOwner(), job.getQueue()));
  }

  public static String fold(String text) {
    return text.strip().toLowerCase(Locale.ROOT);
  }

  public Optional<Entry> find(String jobId) {
    return read(
        database ->
            database.first(
                "SELECT number, owner, configuration FROM jobs WHERE id = ?",
                row -> new Entry(row.getLong(1), row.getString(2), row.getString(3)),
                jobId));
  }

  /** Empty until the job has finished. */
  public Optional<JobReport> report(String jobId) {
    return read(
        database ->
            database.first(
                "SELECT report FROM reports JOIN jobs ON job = number WHERE id = ?",
                row -> JobReport.parseFrom(row.getBytes(1)),
                jobId));
  }

  /** Newest first. */
  public ListJobsResponse finishedJobs(String search, int offset, int limit) {
    String from = "FROM jobs WHERE instr(search, ?) > 0";
    return read(
        database ->
            ListJobsResponse.newBuilder()
                .setTotal(database.count(from, fold(search)))
                .addAllJobs(
                    database.list(
                        "SELECT summary " + from + " ORDER BY number DESC LIMIT ? OFFSET ?",
                        row -> JobSummary.parseFrom(row.getBytes(1)),
                        fold(search),
                        limit,
                        offset))
                .build());
  }

  public List<String> configurationBlobs() {
    return read(
        database -> database.list("SELECT configuration FROM jobs", row -> row.getString(1)));
  }

  /** Map and reduce attempts in the order in which they ended, without counters. */
  public List<AttemptDetail> events(Entry job, int offset, int limit) {
    return read(
        database ->
            database.list(
                "SELECT detail FROM attempts WHERE job = ? AND event >= ? ORDER BY event LIMIT ?",
                History::detail,
                job.number,
                offset,
                limit));
  }

  /**
   * Hands over, one at a time and each with its event's number, the attempts from that event on.
   */
  public void forEachAttempt(Entry job, int firstEvent, ObjIntConsumer<Figures> visitor) {
    String select =
        "SELECT detail, event FROM attempts WHERE job = ? AND event >= ? AND latest ORDER BY event";
    read(
        database -> {
          database.forEach(
              select,
              row -> visitor.accept(Figures.ofStored(row.getBytes(1)), row.getInt(2)),
              job.number,
              firstEvent);
          return true;
        });
  }

  public int eventCount(Entry job) {
    String select = "SELECT max(0, max(event) + 1) FROM attempts WHERE job = ?";
    return read(database -> database.first(select, row -> row.getInt(1), job.number)).orElse(0);
  }

  /** The ended attempts of set-up, commit and abort. */
  public List<Figures> ownAttempts(Entry job) {
    return read(
        database ->
            database.list(
                "SELECT detail FROM attempts WHERE job = ? AND event < 0",
                row -> Figures.ofStored(row.getBytes(1)),
                job.number));
  }

  /** Ended attempts by kind, task and attempt. */
  public ListAttemptsResponse attempts(
      Entry job, ListAttemptsRequest filter, int offset, int limit) {
    StringBuilder from = new StringBuilder("FROM attempts WHERE job = ? AND latest");
    List<Object> values = new ArrayList<>(List.of(job.number));
    if (filter.hasKind()) {
      from.append(" AND kind = ?");
      values.add(filter.getKindValue());
    }
    if (filter.hasTask()) {
      from.append(" AND task = ?");
      values.add(filter.getTask());
    }
    if (filter.hasState()) {
      from.append(" AND state = ?");
      values.add(filter.getStateValue());
    }
    return read(
        database -> {
          int total = database.count(from.toString(), values.toArray());
          values.addAll(List.of(limit, offset));
          String select =
              "SELECT detail, counters " + from + " ORDER BY kind, task, attempt LIMIT ? OFFSET ?";
          List<AttemptDetail> page =
              filter.getWithCounters()
                  ? withCounters(database, job, select, values.toArray())
                  : database.list(select, History::detail, values.toArray());
          return ListAttemptsResponse.newBuilder().setTotal(total).addAllAttempts(page).build();
        });
  }

  /** With counters. */
  public Optional<AttemptDetail> attempt(Entry job, AttemptId id) {
    String select = "SELECT detail, counters FROM attempts WHERE latest AND " + ONE_ATTEMPT;
    return read(
            database ->
                withCounters(
                    database,
                    job,
                    select,
                    job.number,
                    id.getKindValue(),
                    id.getTask(),
                    id.getAttempt()))
        .stream()
        .findFirst();
  }

  public Optional<LogChunk> logTail(Entry job, LogRequest request) {
    AttemptId id = request.getAttempt();
    return read(
        database ->
            database.first(
                "SELECT chunk FROM log_tails WHERE " + ONE_ATTEMPT + " AND stream = ?",
                row -> LogChunk.parseFrom(row.getBytes(1)),
                job.number,
                id.getKindValue(),
                id.getTask(),
                id.getAttempt(),
                request.getStreamValue()));
  }

  @Override
  public void close() {
    closed = true;
    for (Database database = idle.poll(); database != null; database = idle.poll()) {
      database.close();
    }
  }

  private static List<AttemptDetail> withCounters(
      Database database, Entry job, String select, Object... values) {
    record Packed(AttemptDetail detail, ByteString counters) {}
    List<Packed> rows =
        database.list(
            select, row -> new Packed(detail(row), ByteString.copyFrom(row.getBytes(2))), values);
    // Read second, so that it has every name that those rows use.
    CounterTable table = new CounterTable();
    database.forEach(
        "SELECT names FROM counter_names WHERE job = ? ORDER BY rowid",
        row ->
            JobRecords.parseFrom(row.getBytes(1))
                .getRecordsList()
                .forEach(named -> table.add(named.getCounterNamed())),
        job.number);
    List<AttemptDetail> details = new ArrayList<>();
    for (Packed packed : rows) {
      AttemptDetail.Builder detail = packed.detail.toBuilder();
      detail.getStatusBuilder().addAllCounters(table.unpack(packed.counters));
      details.add(detail.build());
    }
    return details;
  }

  private static AttemptDetail detail(ResultSet row) throws SQLException, IOException {
    return AttemptDetail.parseFrom(row.getBytes(1));
  }

  private <T> T read(Function<Database, T> query) {
    Database pooled = idle.poll();
    Database database = pooled != null ? pooled : new Database(file);
    try {
      return query.apply(database);
    } finally {
      idle.push(database);
      if (closed) {
        close();
      }
    }
  }
}
