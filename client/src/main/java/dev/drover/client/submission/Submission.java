package dev.drover.client.submission;

import com.google.common.io.ByteSource;
import com.google.protobuf.ByteString;
import dev.drover.bridge.configuration.Configurations;
import dev.drover.client.connection.ClusterException;
import dev.drover.client.connection.Tracker;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.NewJobIdRequest;
import dev.drover.protocol.message.NewJobIdResponse;
import dev.drover.protocol.message.SubmitJobRequest;
import dev.drover.protocol.message.SubmitJobResponse;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Duration;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * One job on its way to the JobTracker. Hadoop's submitter computes the splits between {@link
 * #begin} and {@link #finish}, and works on the same live configuration.
 */
public final class Submission {
  /** For a JobTracker that goes away after giving out the job's id. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** A blob goes missing again only if the JobTracker drops it as unused meanwhile. */
  private static final int MAX_ROUNDS = 4;

  private final Tracker tracker;
  private final JobConf conf;
  private final NewJobIdResponse grant;
  private final CommandLineFiles commandLineFiles;
  private final FileCopies copies;
  private final @Nullable String jar;
  private final SharedPaths sharedPaths = new SharedPaths();

  private Submission(Tracker tracker, JobConf conf, NewJobIdResponse grant) {
    this.tracker = tracker;
    this.conf = conf;
    this.grant = grant;
    commandLineFiles = new CommandLineFiles(conf);
    copies = new FileCopies(conf);
    jar = conf.getJar();
  }

  public static Submission begin(Tracker tracker, JobConf conf) throws IOException {
    UnsupportedSettings.check(conf);
    tracker.startEmbeddedIfNeeded();
    NewJobIdResponse grant =
        tracker.call(stub -> stub.newJobId(NewJobIdRequest.getDefaultInstance()));
    Submission submission = new Submission(tracker, conf, grant);
    submission.commandLineFiles.moveToCache();
    if (submission.jar != null && conf.getJobName().isEmpty()) {
      conf.setJobName(new Path(submission.jar).getName());
    }
    return submission;
  }

  public String jobId() {
    return grant.getJobId();
  }

  /** Sends the job, and removes the staging folder with its parent, which is this job's too. */
  public JobReport finish(Path submitFolder, Credentials credentials) throws IOException {
    java.nio.file.Path staging = LocalPaths.of(submitFolder);
    boolean accepted = false;
    try {
      commandLineFiles.restore();
      if (jar != null) {
        conf.setJar(jar);
      }
      Blobs blobs = new Blobs(tracker.isEmbedded());
      JobSpec spec = spec(staging, blobs, credentials);
      KeyHashing.warning(conf).ifPresent(System.err::println);
      JobReport report = send(spec, blobs);
      accepted = true;
      return report;
    } catch (ClusterException e) {
      if (e.isUnreachable()) {
        throw new ClusterException(
            e.getMessage() + " Then see with 'drover job list' whether " + jobId() + " arrived.");
      }
      throw e;
    } finally {
      FileUtils.deleteQuietly(staging.toFile().getParentFile());
      if (!accepted) {
        cleanUp();
      }
    }
  }

  /** For when the job has ended. Its tasks remove the marker too, but only if they can see it. */
  public void cleanUp() {
    try {
      sharedPaths.removeMarker();
      copies.remove();
    } catch (IOException e) {
      System.err.println("Warning: cannot remove the temporary files of " + jobId() + ": " + e);
    }
  }

  private JobSpec spec(java.nio.file.Path staging, Blobs blobs, Credentials credentials)
      throws IOException {
    JobSpec.Builder spec = JobSpecs.of(conf).setJobId(jobId());
    if (tracker.isEmbedded() && !spec.hasReduceSlowstart()) {
      // An early reducer would have nothing to fetch, and would start a JVM beside the map's.
      spec.setReduceSlowstart(1);
    }
    boolean probing = grant.getSeveralMachines();
    Splits splits = Splits.convert(staging, new SplitDescriber(conf, probing ? sharedPaths : null));
    spec.setMaps(splits.count()).setSplits(blobs.addNew(splits.content()));
    spec.addAllResources(Resources.of(conf, blobs, staging));
    copies.make(commandLineFiles.filesAndArchives(), jobId(), tracker);
    byte[] configuration = Configurations.toMessage(conf).toByteArray();
    spec.setConfiguration(blobs.addNew(ByteSource.wrap(configuration)));
    spec.setHadoopUser(UserGroupInformation.getCurrentUser().getUserName());
    spec.setHadoopCredentials(serialize(credentials));
    String output = conf.get(FileOutputFormat.OUTDIR, "");
    if (!output.isEmpty()) {
      Path path = new Path(new Path(conf.get(MRJobConfig.WORKING_DIR, "/")), output);
      spec.setOutputPath(path.toString());
      if (probing) {
        sharedPaths.addOutput(path, jobId());
      }
    }
    return spec.addAllSharedPathProbes(sharedPaths.probes()).build();
  }

  private JobReport send(JobSpec spec, Blobs blobs) throws IOException {
    SubmitJobRequest request =
        SubmitJobRequest.newBuilder().setSpec(spec).addAllInlineBlobs(blobs.inline()).build();
    return tracker.patiently(
        PATIENCE,
        () -> {
          for (int round = 0; round < MAX_ROUNDS; round++) {
            SubmitJobResponse response = tracker.call(stub -> stub.submitJob(request));
            if (response.getMissingCount() == 0) {
              return response.getJob();
            }
            for (BlobRef missing : response.getMissingList()) {
              blobs.upload(tracker, missing);
            }
          }
          throw new ClusterException("The JobTracker keeps losing the job's files. See its log.");
        });
  }

  private static ByteString serialize(Credentials credentials) throws IOException {
    ByteString.Output bytes = ByteString.newOutput();
    credentials.writeTokenStorageToStream(new DataOutputStream(bytes));
    return bytes.toByteString();
  }
}
