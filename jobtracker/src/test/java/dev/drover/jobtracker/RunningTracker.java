package dev.drover.jobtracker;

import com.google.protobuf.ByteString;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.ClientServiceGrpc;
import dev.drover.protocol.message.ClientServiceGrpc.ClientServiceBlockingStub;
import dev.drover.protocol.message.GetJobRequest;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.NewJobIdRequest;
import dev.drover.protocol.message.Property;
import dev.drover.protocol.message.SubmitJobRequest;
import dev.drover.protocol.message.TaskSpec;
import dev.drover.protocol.rpc.Channels;
import dev.drover.protocol.security.Caller;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.security.Role;
import dev.drover.protocol.security.Secrets;
import dev.drover.protocol.security.TrackerSecurity;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.settings.Installation;
import dev.drover.protocol.settings.JobTrackerSettings;
import dev.drover.protocol.settings.Settings;
import io.grpc.ManagedChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** A real JobTracker on loopback, with its journal in a folder of the test's. */
final class RunningTracker implements AutoCloseable {
  static final JobConfiguration CONFIGURATION =
      JobConfiguration.newBuilder()
          .addProperties(Property.newBuilder().setName("colour").setValue("green"))
          .build();

  final JobTracker tracker;
  final TrackerSecurity security;
  final ClientServiceBlockingStub ann;
  private final List<ManagedChannel> channels = new ArrayList<>();

  RunningTracker(Path data) {
    this(data, Map.of());
  }

  RunningTracker(Path data, Map<String, String> settings) {
    Installation installation = new Installation(data, data, data);
    security = TrackerSecurity.open(installation, null);
    Settings given = new Settings(settings);
    Settings anyPort =
        given.isSet(JobTrackerSettings.PORT) ? given : given.with(JobTrackerSettings.PORT, 0);
    tracker =
        JobTracker.start(installation, anyPort.with(JobTrackerSettings.WEB_PORT, 0), security);
    ann = ClientServiceGrpc.newBlockingStub(connect("ann", Role.USER));
  }

  static BlobRef refTo(ByteString data) {
    byte[] digest = Secrets.sha256().digest(data.toByteArray());
    return BlobRef.newBuilder()
        .setSha256(HexFormat.of().formatHex(digest))
        .setSize(data.size())
        .build();
  }

  HostAndPort address() {
    return new HostAndPort(HostAndPort.LOOPBACK, tracker.port());
  }

  ManagedChannel connect(String name, Role role) {
    String token = security.registry().issue(new Caller(name, role));
    ManagedChannel channel = Channels.open(address(), new Credential(name, token, null, null));
    channels.add(channel);
    return channel;
  }

  /** A job of Ann's whose splits are empty messages. */
  SubmitJobRequest.Builder newJob(String name, int maps, int reduces) {
    ByteString splits = ByteString.copyFrom(new byte[maps]);
    TaskSpec task = TaskSpec.newBuilder().setCores(1).setMemoryMb(1024).setMaxAttempts(2).build();
    return SubmitJobRequest.newBuilder()
        .addInlineBlobs(splits)
        .addInlineBlobs(CONFIGURATION.toByteString())
        .setSpec(
            JobSpec.newBuilder()
                .setJobId(ann.newJobId(NewJobIdRequest.getDefaultInstance()).getJobId())
                .setName(name)
                .setSplits(refTo(splits))
                .setConfiguration(refTo(CONFIGURATION.toByteString()))
                .setMaps(maps)
                .setReduces(reduces)
                .setMap(task)
                .setReduce(task));
  }

  String submit(SubmitJobRequest.Builder job) {
    return ann.submitJob(job.build()).getJob().getSummary().getJobId();
  }

  JobReport report(String jobId) {
    return ann.getJob(GetJobRequest.newBuilder().setJobId(jobId).setWithCounters(true).build());
  }

  JobReport await(String jobId) {
    return ann.getJob(GetJobRequest.newBuilder().setJobId(jobId).setWaitMillis(60_000).build());
  }

  @Override
  public void close() {
    tracker.close();
    channels.forEach(ManagedChannel::shutdownNow);
  }
}
