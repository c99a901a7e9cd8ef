package dev.drover.tasktracker.pool;

import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.message.TaskSpec;
import dev.drover.protocol.naming.AttemptNames;
import java.nio.file.Path;
import java.util.List;

/**
 * Which children may do a piece of work: unused ones with this profile, or used ones of this
 * tenancy.
 *
 * @param sparesWarmChildren only an unused child will do
 */
public record ChildRequest(
    String jobId, JvmProfile profile, Tenancy tenancy, boolean sparesWarmChildren) {
  private static final int NO_LIMIT = Integer.MAX_VALUE;

  /**
   * What a child is bound to by its first use.
   *
   * @param counterLimit Hadoop fixes it for the life of a JVM
   * @param jobId empty unless the child serves this one job
   */
  public record Tenancy(String owner, int counterLimit, String jobId, int maxTasks) {}

  /**
   * A failure ends its JVM, so a job that keeps failing would use up the compiled code of the jobs
   * beside it.
   *
   * @param jobIsFailing whether the job's latest attempt on this worker failed
   */
  public static ChildRequest forAttempt(
      LocalJob local, AttemptId id, Path logFolder, boolean jobIsFailing) {
    JobSpec job = local.getJob().getSpec();
    TaskSpec task = taskSpec(job, id.getKind());
    List<String> options =
        JobJvmOptions.forAttempt(
            task.getJvmOptionsList(), AttemptNames.format(id), logFolder, local.getResourcesList());
    boolean personal = !options.equals(task.getJvmOptionsList());
    boolean inJvm = local.getClasspathInJvm();
    JvmProfile profile =
        new JvmProfile(
            task.getMemoryMb(),
            options,
            task.getEnvironmentList(),
            inJvm ? local.getClasspathList() : List.of(),
            inJvm && job.getUserClasspathFirst(),
            personal ? logFolder : null);
    int maxTasks = personal ? 1 : maxTasks(job, id.getKind(), inJvm);
    boolean bound = inJvm || maxTasks != NO_LIMIT;
    boolean sparesWarmChildren = jobIsFailing && !bound && isMapOrReduce(id.getKind());
    return new ChildRequest(
        job.getJobId(), profile, tenancy(local.getJob(), bound, maxTasks), sparesWarmChildren);
  }

  /** A download runs none of the job's classes, so it can share the JVMs of its owner's maps. */
  public static ChildRequest forDownload(JobDescriptor job) {
    TaskSpec task = job.getSpec().getMap();
    List<String> options = JobJvmOptions.impersonal(task.getJvmOptionsList());
    return new ChildRequest(
        job.getSpec().getJobId(),
        new JvmProfile(
            task.getMemoryMb(), options, task.getEnvironmentList(), List.of(), false, null),
        tenancy(job, false, NO_LIMIT),
        false);
  }

  public static TaskSpec taskSpec(JobSpec job, TaskKind kind) {
    return kind == TaskKind.REDUCE ? job.getReduce() : job.getMap();
  }

  /**
   * Classes on a JVM's own class path keep their static state, so such a JVM runs one task unless
   * the job asks for more. Job set-up and commit may always share one, as they do in Hadoop.
   */
  private static int maxTasks(JobSpec job, TaskKind kind, boolean classpathInJvm) {
    if (!isMapOrReduce(kind)) {
      return NO_LIMIT;
    }
    if (job.getTasksPerJvm() > 0) {
      return job.getTasksPerJvm();
    }
    return job.getTasksPerJvm() == 0 && classpathInJvm ? 1 : NO_LIMIT;
  }

  private static boolean isMapOrReduce(TaskKind kind) {
    return kind == TaskKind.MAP || kind == TaskKind.REDUCE;
  }

  private static Tenancy tenancy(JobDescriptor job, boolean bound, int maxTasks) {
    JobSpec spec = job.getSpec();
    return new Tenancy(
        job.getOwner(), spec.getMaxCounters(), bound ? spec.getJobId() : "", maxTasks);
  }
}
