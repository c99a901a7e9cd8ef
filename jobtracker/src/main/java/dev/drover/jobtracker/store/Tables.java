package dev.drover.jobtracker.store;

import com.google.protobuf.ByteString;
import dev.drover.protocol.message.AttemptDetail;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptState;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.JobRecord;
import dev.drover.protocol.message.JobRecords;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSummary;
import dev.drover.protocol.message.LogChunk;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes the core's records to the journal, and what they mean to the history. */
final class Tables {
  private final Database database;

  /** A job's records in one transaction share one row. */
  private final Map<Long, JobRecords.Builder> records = new LinkedHashMap<>();

  private final Map<Long, JobRecords.Builder> counterNames = new LinkedHashMap<>();

  Tables(Database database) {
    this.database = database;
  }

  void append(long job, JobRecord record) {
    records.computeIfAbsent(job, absent -> JobRecords.newBuilder()).addRecords(record);
    switch (record.getChangeCase()) {
      case ACCEPTED -> accept(job, record.getAccepted().getJob());
      case COUNTER_NAMED ->
          counterNames.computeIfAbsent(job, absent -> JobRecords.newBuilder()).addRecords(record);
      case ENDED -> addAttempt(job, record.getEnded());
      case OUTPUT_LOST -> overrule(job, record.getOutputLost());
      default -> {}
    }
  }

  /** To be called before the transaction ends. */
  void flush() {
    records.forEach(
        (job, all) ->
            database.update(
                "INSERT INTO journal (job, records) VALUES (?, ?)",
                job,
                all.build().toByteArray()));
    counterNames.forEach(
        (job, all) ->
            database.update(
                "INSERT INTO counter_names VALUES (?, ?)", job, all.build().toByteArray()));
    records.clear();
    counterNames.clear();
  }

  void keepLogTails(long job, AttemptId id, List<LogChunk> tails) {
    for (LogChunk tail : tails) {
      database.update(
          "REPLACE INTO log_tails VALUES (?, ?, ?, ?, ?, ?)",
          job,
          id.getKindValue(),
          id.getTask(),
          id.getAttempt(),
          tail.getStreamValue(),
          tail.toByteArray());
    }
  }

  void finish(long job, JobReport report) {
    JobSummary summary = report.getSummary();
    records.remove(job);
    database.update("DELETE FROM journal WHERE job = ?", job);
    database.update(
        "UPDATE jobs SET finish_time = ?, search = ?, summary = ? WHERE number = ?",
        summary.getFinishTime(),
        History.searchText(summary),
        summary.toByteArray(),
        job);
    database.update("INSERT INTO reports VALUES (?, ?)", job, report.toByteArray());
  }

  private void accept(long job, JobDescriptor descriptor) {
    database.update(
        "INSERT INTO jobs (number, id, owner, configuration) VALUES (?, ?, ?, ?)",
        job,
        descriptor.getSpec().getJobId(),
        descriptor.getOwner(),
        descriptor.getSpec().getConfiguration().getSha256());
    database.update("UPDATE tracker SET last_job = ?", job);
  }

  private void addAttempt(long job, JobRecord.Ended ended) {
    AttemptId id = ended.getDetail().getStatus().getId();
    database.update(
        "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?)",
        job,
        ended.getEvent(),
        id.getKindValue(),
        id.getTask(),
        id.getAttempt(),
        ended.getDetail().getStatus().getStateValue(),
        ended.getDetail().toByteArray(),
        ended.getCounters().toByteArray());
  }

  /** As in Hadoop, a map whose output is lost ends a second time, as killed. */
  private void overrule(long job, JobRecord.OutputLost lost) {
    Object[] key = {
      job, lost.getId().getKindValue(), lost.getId().getTask(), lost.getId().getAttempt()
    };
    JobRecord.Ended.Builder ended =
        database
            .first(
                "SELECT detail, counters FROM attempts WHERE " + History.ONE_ATTEMPT,
                row ->
                    JobRecord.Ended.newBuilder()
                        .setDetail(AttemptDetail.parseFrom(row.getBytes(1)))
                        .setCounters(ByteString.copyFrom(row.getBytes(2))),
                key)
            .orElseThrow();
    ended
        .getDetailBuilder()
        .getStatusBuilder()
        .setState(AttemptState.ATTEMPT_KILLED)
        .setFailure(lost.getReason());
    database.update("UPDATE attempts SET latest = 0 WHERE " + History.ONE_ATTEMPT, key);
    addAttempt(job, ended.setEvent(lost.getEvent()).build());
  }
}
