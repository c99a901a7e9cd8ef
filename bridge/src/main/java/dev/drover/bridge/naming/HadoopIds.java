package dev.drover.bridge.naming;

import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.TaskKind;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskID;
import org.apache.hadoop.mapreduce.TaskType;

/** Converts ids. The old API's classes extend the new one's, so they serve both. */
public final class HadoopIds {
  private HadoopIds() {}

  public static TaskAttemptID toHadoop(AttemptId id) {
    TaskID task = new TaskID(JobID.forName(id.getJobId()), toHadoop(id.getKind()), id.getTask());
    return new TaskAttemptID(task, id.getAttempt());
  }

  /** Hadoop has one type for job commit and job abort. */
  public static TaskType toHadoop(TaskKind kind) {
    return switch (kind) {
      case MAP -> TaskType.MAP;
      case REDUCE -> TaskType.REDUCE;
      case JOB_SETUP -> TaskType.JOB_SETUP;
      case JOB_COMMIT, JOB_ABORT -> TaskType.JOB_CLEANUP;
      case UNRECOGNIZED -> throw new IllegalArgumentException("Unknown kind of task");
    };
  }

  public static AttemptId toMessage(org.apache.hadoop.mapreduce.TaskAttemptID id) {
    return AttemptId.newBuilder()
        .setJobId(id.getJobID().toString())
        .setKind(toMessage(id.getTaskType()))
        .setTask(id.getTaskID().getId())
        .setAttempt(id.getId())
        .build();
  }

  public static TaskKind toMessage(TaskType type) {
    return switch (type) {
      case MAP -> TaskKind.MAP;
      case REDUCE -> TaskKind.REDUCE;
      case JOB_SETUP -> TaskKind.JOB_SETUP;
      case JOB_CLEANUP -> TaskKind.JOB_COMMIT;
      case TASK_CLEANUP -> TaskKind.JOB_ABORT;
    };
  }
}
