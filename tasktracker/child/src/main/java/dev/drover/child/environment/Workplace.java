package dev.drover.child.environment;

import dev.drover.child.isolation.Growth;
import dev.drover.child.isolation.HadoopState;
import dev.drover.child.isolation.JvmState;
import dev.drover.child.isolation.LeftoverThreads;
import dev.drover.child.loading.JobClassPath;
import dev.drover.child.loading.JobClasses;
import dev.drover.child.loading.SideEffects;
import dev.drover.child.logging.AttemptLogs;
import dev.drover.patches.support.CacheLinks;
import dev.drover.protocol.message.Download;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.RunTask;
import dev.drover.protocol.message.TaskKind;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/**
 * This JVM as an attempt finds it: prepared as if it were new, and cleared up afterwards. Only the
 * child's main thread uses it.
 */
public final class Workplace {
  public static final String TASK_THREAD_NAME = "task";

  private final AttemptLogs logs = new AttemptLogs();
  private final WorkingFolder folder = new WorkingFolder();
  private final Identity identity = new Identity();
  private final HadoopState hadoop = new HadoopState();
  private final JobClasses classes = new JobClasses(folder.root());
  private final JvmState jvm = new JvmState();
  private final LeftoverThreads threads = new LeftoverThreads();
  private final Growth growth = new Growth();
  private @Nullable PreparedJob job;
  private ClassLoader loader = ClassLoader.getSystemClassLoader();

  public AttemptLogs logs() {
    return logs;
  }

  public JobClassPath classPath() {
    return classes.classPath();
  }

  /** Returns the attempt's own configuration. */
  public JobConf prepare(RunTask order) throws IOException {
    logs.start(Path.of(order.getLogFolder()), order.getLogLimitBytes());
    PreparedJob prepared = turnTo(order.getJob());
    JobConf conf = prepared.newConfiguration();
    prepared.describeTask(conf, order);
    boolean reduce = order.getId().getKind() == TaskKind.REDUCE;
    logs.setLevel(
        conf.get(reduce ? MRJobConfig.REDUCE_LOG_LEVEL : MRJobConfig.MAP_LOG_LEVEL, "INFO"));
    folder.lay(prepared);
    makeScratchFolders(order);
    CacheLinks.use(cacheLinks(prepared, conf));
    hadoop.adopt(prepared.properties(), conf);
    identity.assume(prepared.spec().getHadoopUser(), conf.getCredentials());
    loader = classes.loaderFor(prepared.local(), conf, prepared.siteFiles());
    hadoop.offerServices(classes.classPath(), conf);
    hadoop.renewComparators(loader);
    conf.setClassLoader(loader);
    return conf;
  }

  /** Returns a configuration with which to read the job's files. Its classes are not here yet. */
  public JobConf prepare(Download order) throws IOException {
    LocalJob local =
        LocalJob.newBuilder()
            .setJob(order.getJob())
            .setConfigurationFile(order.getConfigurationFile())
            .build();
    PreparedJob prepared = new PreparedJob(local, hadoop.defaults(), folder.root());
    JobConf conf = prepared.newConfiguration();
    hadoop.adopt(prepared.properties(), conf);
    identity.assume(prepared.spec().getHadoopUser(), conf.getCredentials());
    return conf;
  }

  /** Runs a job's code on a new thread, so that it finds no thread-local value of another's. */
  public Thread start(Runnable code) {
    Thread thread = new Thread(code, TASK_THREAD_NAME);
    thread.setContextClassLoader(loader);
    thread.start();
    return thread;
  }

  /** Returns why this JVM must not be used again, or null if it is as good as new. */
  public @Nullable String clearUp() throws InterruptedException {
    try {
      String lastingChange = SideEffects.undo();
      hadoop.closeFileSystems();
      String leak = threads.find();
      if (lastingChange != null || leak != null) {
        return lastingChange != null ? lastingChange : leak;
      }
      jvm.restore();
      CacheLinks.use(null);
      folder.tidy();
      loader = ClassLoader.getSystemClassLoader();
      String reason = hadoop.restore();
      reason = reason != null ? reason : classes.release();
      return reason != null ? reason : growth.find();
    } catch (IOException | RuntimeException e) {
      return "it could not clear up after a task: " + e;
    }
  }

  public void forget(String jobId) throws IOException {
    if (job != null && job.id().equals(jobId)) {
      job = null;
      folder.forgetJob();
    }
  }

  /** A disk that refuses is left for the engine to pass over, or to report. */
  private static void makeScratchFolders(RunTask order) {
    for (String scratch : order.getScratchFoldersList()) {
      new File(scratch).mkdirs();
    }
  }

  private PreparedJob turnTo(LocalJob local) throws IOException {
    PreparedJob prepared = job;
    if (prepared == null || !prepared.local().equals(local)) {
      folder.forgetJob();
      prepared = new PreparedJob(local, hadoop.defaults(), folder.root());
      job = prepared;
    }
    return prepared;
  }

  /** On any other default file system, the local one's working directory is this folder. */
  private @Nullable CacheLinks cacheLinks(PreparedJob prepared, JobConf conf) {
    if (!"file".equals(FileSystem.getDefaultUri(conf).getScheme())) {
      return null;
    }
    Set<String> names = new HashSet<>();
    for (String link : prepared.links().keySet()) {
      names.add(Path.of(link).getName(0).toString());
    }
    String output = conf.get(FileOutputFormat.OUTDIR);
    if (output != null) {
      // A new output folder that is named like a link is still the submitter's.
      names.removeIf(
          name -> (output + '/').startsWith(conf.getWorkingDirectory() + "/" + name + '/'));
    }
    return new CacheLinks(folder.root().toString(), names);
  }
}
