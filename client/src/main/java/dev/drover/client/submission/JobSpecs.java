package dev.drover.client.submission;

import dev.drover.bridge.configuration.Configurations;
import dev.drover.protocol.message.EndNotification;
import dev.drover.protocol.message.JobSpec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/** The parts of a job's spec that follow from its configuration alone. */
final class JobSpecs {
  private JobSpecs() {}

  /** Throws {@code UserException} for a setting that is malformed or cannot be honoured. */
  static JobSpec.Builder of(JobConf conf) {
    UnsupportedSettings.check(conf);
    Numbers numbers = new Numbers(conf);
    JobSpec.Builder spec =
        JobSpec.newBuilder()
            .setName(conf.getJobName())
            .setQueue(conf.getQueueName().strip())
            .setPriority(Priorities.parse(conf.get(MRJobConfig.PRIORITY, "")))
            .setReduces(numbers.integer(MRJobConfig.NUM_REDUCES, 1))
            .setMap(TaskSpecs.of(conf, TaskType.MAP))
            .setReduce(TaskSpecs.of(conf, TaskType.REDUCE))
            .setUserClasspathFirst(
                conf.getBoolean(MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST, false))
            .setMaxCounters(
                numbers.integer(MRJobConfig.COUNTERS_MAX_KEY, MRJobConfig.COUNTERS_MAX_DEFAULT));
    UnsupportedSettings.check(spec.getMap());
    UnsupportedSettings.check(spec.getReduce());
    if (!Configurations.isDefault(conf, MRJobConfig.JVM_NUMTASKS_TORUN)) {
      spec.setTasksPerJvm(numbers.integer(MRJobConfig.JVM_NUMTASKS_TORUN, 1));
    }
    if (!Configurations.isDefault(conf, MRJobConfig.COMPLETED_MAPS_FOR_REDUCE_SLOWSTART)) {
      spec.setReduceSlowstart(numbers.fraction(MRJobConfig.COMPLETED_MAPS_FOR_REDUCE_SLOWSTART, 0));
    }
    String url = conf.getTrimmed(MRJobConfig.MR_JOB_END_NOTIFICATION_URL, "");
    if (!url.isEmpty()) {
      spec.setEndNotification(endNotification(url, numbers));
    }
    return spec;
  }

  private static EndNotification endNotification(String url, Numbers numbers) {
    int attempts = numbers.integer(MRJobConfig.MR_JOB_END_RETRY_ATTEMPTS, 0) + 1;
    int maxAttempts = numbers.integer(MRJobConfig.MR_JOB_END_NOTIFICATION_MAX_ATTEMPTS, 1);
    long interval = numbers.wide(MRJobConfig.MR_JOB_END_RETRY_INTERVAL, 5000);
    long maxInterval = numbers.wide(MRJobConfig.MR_JOB_END_NOTIFICATION_MAX_RETRY_INTERVAL, 5000);
    return EndNotification.newBuilder()
        .setUrl(url)
        .setAttempts(Math.min(attempts, maxAttempts))
        .setRetryIntervalMillis(Math.min(interval, maxInterval))
        .setTimeoutMillis(numbers.wide(MRJobConfig.MR_JOB_END_NOTIFICATION_TIMEOUT, 5000))
        .build();
  }
}
