package dev.drover.jobtracker.store;

import dev.drover.protocol.UserException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sqlite.SQLiteConfig;

/** One connection to the SQLite file of the journal and the history. For one thread at a time. */
final class Database implements AutoCloseable {
  static final int FORMAT_VERSION = 1;

  /**
   * Jobs are known by number. Only {@code journal} and {@code workers} are needed for recovery; the
   * history is written beside them, in the same transactions, in the shape in which it is read.
   */
  private static final String SCHEMA =
      """
      CREATE TABLE tracker (epoch INTEGER NOT NULL, last_job INTEGER NOT NULL);
      INSERT INTO tracker VALUES (0, 0);
      CREATE TABLE workers (id TEXT PRIMARY KEY, record BLOB NOT NULL) WITHOUT ROWID;
      CREATE TABLE journal (position INTEGER PRIMARY KEY, job INTEGER NOT NULL, records BLOB NOT NULL);
      CREATE INDEX journal_by_job ON journal (job);
      CREATE TABLE jobs (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, owner TEXT NOT NULL,
        configuration TEXT NOT NULL, finish_time INTEGER, search TEXT, summary BLOB);
      CREATE INDEX jobs_by_finish ON jobs (finish_time);
      CREATE TABLE reports (job INTEGER PRIMARY KEY, report BLOB NOT NULL);
      CREATE TABLE counter_names (job INTEGER NOT NULL, names BLOB NOT NULL);
      CREATE INDEX counter_names_by_job ON counter_names (job);
      CREATE TABLE attempts (job INTEGER, event INTEGER, kind INTEGER, task INTEGER,
        attempt INTEGER, state INTEGER, latest INTEGER, detail BLOB, counters BLOB);
      CREATE INDEX attempts_by_event ON attempts (job, event);
      CREATE INDEX attempts_by_task ON attempts (job, kind, task, attempt);
      CREATE TABLE log_tails (job INTEGER, kind INTEGER, task INTEGER, attempt INTEGER,
        stream INTEGER, chunk BLOB, UNIQUE (job, kind, task, attempt, stream));
      CREATE TABLE expired (job INTEGER PRIMARY KEY);
      """;

  private static final int BUSY_TIMEOUT_MILLIS = 30_000;

  /** Turns the current row into a value. */
  interface Row<T> {
    T read(ResultSet row) throws SQLException, IOException;
  }

  /** Takes the current row. */
  interface Visitor {
    void visit(ResultSet row) throws SQLException, IOException;
  }

  private final Path file;
  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  Database(Path file) {
    this.file = file;
    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    config.setGetGeneratedKeys(false);
    try {
      connection = config.createConnection("jdbc:sqlite:" + file.toUri());
    } catch (SQLException e) {
      throw problem(e);
    }
  }

  /** Creates the tables in a new file, and refuses one of another format. */
  void requireFormat() {
    int version = first("PRAGMA user_version", row -> row.getInt(1)).orElseThrow();
    if (version == 0) {
      try (Statement statement = connection.createStatement()) {
        statement.executeUpdate(
            "BEGIN;" + SCHEMA + "PRAGMA user_version = " + FORMAT_VERSION + "; COMMIT;");
      } catch (SQLException e) {
        throw problem(e);
      }
    } else if (version != FORMAT_VERSION) {
      throw new UserException(
          "The journal %s has format version %d, and this Drover reads version %d. Run the Drover that wrote it, or move its folder away to start without those jobs."
              .formatted(file, version, FORMAT_VERSION));
    }
  }

  void inTransaction(Runnable work) {
    update("BEGIN IMMEDIATE");
    work.run();
    update("COMMIT");
  }

  /** Returns the number of rows changed. */
  int update(String sql, Object... values) {
    try {
      return prepare(sql, values).executeUpdate();
    } catch (SQLException e) {
      throw problem(e);
    }
  }

  void forEach(String sql, Visitor visitor, Object... values) {
    try (ResultSet rows = prepare(sql, values).executeQuery()) {
      while (rows.next()) {
        visitor.visit(rows);
      }
    } catch (SQLException | IOException e) {
      throw problem(e);
    }
  }

  <T> List<T> list(String sql, Row<T> reader, Object... values) {
    List<T> found = new ArrayList<>();
    forEach(sql, row -> found.add(reader.read(row)), values);
    return found;
  }

  <T> Optional<T> first(String sql, Row<T> reader, Object... values) {
    return list(sql, reader, values).stream().findFirst();
  }

  int count(String sql, Object... values) {
    return first("SELECT count(*) " + sql, row -> row.getInt(1), values).orElseThrow();
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw problem(e);
    }
  }

  private PreparedStatement prepare(String sql, Object... values) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  private UserException problem(Exception cause) {
    return new UserException(
        "Cannot use the journal %s: %s. Check the disk's free space and permissions. If the file is damaged, move its folder away to start without its jobs."
            .formatted(file, cause.getMessage()),
        cause);
  }
}
