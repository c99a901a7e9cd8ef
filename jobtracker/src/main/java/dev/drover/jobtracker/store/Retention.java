package dev.drover.jobtracker.store;

import dev.drover.protocol.settings.JobTrackerSettings;
import dev.drover.protocol.settings.Settings;
import java.time.Duration;
import java.util.List;

/** Removes old jobs from the history, in steps small enough not to hold up the journal. */
final class Retention {
  private static final int JOBS_PER_STEP = 200;
  private static final int ATTEMPTS_PER_STEP = 20_000;

  private final Database database;
  private final int maxJobs;
  private final long maxAgeMillis;

  Retention(Database database, Settings settings) {
    this.database = database;
    maxJobs = settings.get(JobTrackerSettings.HISTORY_JOBS);
    maxAgeMillis = Duration.ofDays(settings.get(JobTrackerSettings.HISTORY_DAYS)).toMillis();
  }

  void prune(long wallMillis) {
    List<Long> old =
        database.list(
            """
            SELECT number FROM jobs WHERE finish_time < ?1
            UNION SELECT number FROM (SELECT number FROM jobs WHERE finish_time IS NOT NULL
              ORDER BY finish_time DESC, number DESC LIMIT ?3 OFFSET ?2)
            LIMIT ?3
            """,
            row -> row.getLong(1),
            wallMillis - maxAgeMillis,
            maxJobs,
            JOBS_PER_STEP);
    if (!old.isEmpty() || database.count("FROM expired") > 0) {
      database.inTransaction(
          () -> {
            old.forEach(this::expire);
            removeSomeAttempts();
          });
    }
  }

  private void expire(long job) {
    database.update("DELETE FROM jobs WHERE number = ?", job);
    database.update("DELETE FROM reports WHERE job = ?", job);
    database.update("DELETE FROM counter_names WHERE job = ?", job);
    database.update("DELETE FROM log_tails WHERE job = ?", job);
    database.update("INSERT INTO expired VALUES (?)", job);
  }

  private void removeSomeAttempts() {
    database.update(
        "DELETE FROM attempts WHERE rowid IN (SELECT rowid FROM attempts WHERE job IN expired LIMIT"
            + " ?)",
        ATTEMPTS_PER_STEP);
    database.update(
        "DELETE FROM expired WHERE NOT EXISTS (SELECT 1 FROM attempts WHERE attempts.job ="
            + " expired.job)");
  }
}
