package dev.drover.client.provider;

import dev.drover.client.connection.ClusterException;
import dev.drover.client.connection.Tracker;
import dev.drover.protocol.message.ClusterReport;
import dev.drover.protocol.message.WorkerReport;
import dev.drover.protocol.message.WorkerReport.State;
import dev.drover.protocol.settings.JobTrackerSettings;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.ipc.ProtocolSignature;
import org.apache.hadoop.mapreduce.Cluster.JobTrackerStatus;
import org.apache.hadoop.mapreduce.ClusterMetrics;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.QueueAclsInfo;
import org.apache.hadoop.mapreduce.QueueInfo;
import org.apache.hadoop.mapreduce.QueueState;
import org.apache.hadoop.mapreduce.TaskTrackerInfo;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.security.token.delegation.DelegationTokenIdentifier;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.security.token.Token;
import org.jspecify.annotations.Nullable;

/** The half of Hadoop's client protocol that is about workers and queues, not about one job. */
abstract class ClusterQueries implements ClientProtocol {

  abstract Tracker tracker() throws IOException;

  @Override
  public abstract JobStatus[] getAllJobs() throws IOException;

  /** Drivers size their jobs from this, so it is about the cluster that those will run on. */
  @Override
  public ClusterMetrics getClusterMetrics() throws IOException {
    ClusterReport cluster = tracker().clusterForJobs();
    return new ClusterMetrics(
        cluster.getRunningMaps(),
        cluster.getRunningReduces(),
        cluster.getRunningMaps(),
        cluster.getRunningReduces(),
        0,
        0,
        cluster.getTotalCores(),
        cluster.getTotalCores(),
        (int) cluster.getSubmittedJobs(),
        workers(cluster, State.ACTIVE).size(),
        workers(cluster, State.SET_ASIDE, State.UNHEALTHY).size(),
        workers(cluster, State.DRAINED).size());
  }

  @Override
  public TaskTrackerInfo[] getActiveTrackers() throws IOException {
    return workers(tracker().cluster(), State.ACTIVE).stream()
        .map(worker -> new TaskTrackerInfo(worker.getWorkerId()))
        .toArray(TaskTrackerInfo[]::new);
  }

  @Override
  public TaskTrackerInfo[] getBlacklistedTrackers() throws IOException {
    return workers(tracker().cluster(), State.SET_ASIDE, State.UNHEALTHY).stream()
        .map(
            worker ->
                new TaskTrackerInfo(
                    worker.getWorkerId(), worker.getState().name(), worker.getStateReason()))
        .toArray(TaskTrackerInfo[]::new);
  }

  @Override
  public JobTrackerStatus getJobTrackerStatus() {
    return JobTrackerStatus.RUNNING;
  }

  @Override
  public long getTaskTrackerExpiryInterval() throws IOException {
    return tracker().site().settings().get(JobTrackerSettings.WORKER_EXPIRY);
  }

  @Override
  public QueueInfo[] getQueues() throws IOException {
    List<JobStatus> jobs = List.of(getAllJobs());
    return tracker().cluster().getQueuesList().stream()
        .map(
            queue ->
                new QueueInfo(
                    queue.getName(),
                    "weight %s, %d cores in use".formatted(queue.getWeight(), queue.getUsedCores()),
                    QueueState.RUNNING,
                    jobs.stream()
                        .filter(job -> job.getQueue().equals(queue.getName()))
                        .toArray(JobStatus[]::new)))
        .toArray(QueueInfo[]::new);
  }

  @Override
  public @Nullable QueueInfo getQueue(String name) throws IOException {
    return Arrays.stream(getQueues())
        .filter(queue -> queue.getQueueName().equals(name))
        .findFirst()
        .orElse(null);
  }

  @Override
  public QueueInfo[] getRootQueues() throws IOException {
    return getQueues();
  }

  @Override
  public QueueInfo[] getChildQueues(String name) {
    return new QueueInfo[0];
  }

  @Override
  public QueueAclsInfo[] getQueueAclsForCurrentUser() throws IOException {
    return tracker().cluster().getQueuesList().stream()
        .map(queue -> new QueueAclsInfo(queue.getName(), new String[] {"SUBMIT_APPLICATIONS"}))
        .toArray(QueueAclsInfo[]::new);
  }

  /** Nobody: control of a job goes with its owner's credential. */
  @Override
  public AccessControlList getQueueAdmins(String name) {
    return new AccessControlList(" ");
  }

  /** As on a Hadoop cluster without Kerberos, there is no token to give. */
  @Override
  public @Nullable Token<DelegationTokenIdentifier> getDelegationToken(Text renewer) {
    return null;
  }

  @Override
  public long renewDelegationToken(Token<DelegationTokenIdentifier> token) throws IOException {
    throw noTokens();
  }

  @Override
  public void cancelDelegationToken(Token<DelegationTokenIdentifier> token) throws IOException {
    throw noTokens();
  }

  @Override
  public long getProtocolVersion(String protocol, long clientVersion) {
    return versionID;
  }

  @Override
  public ProtocolSignature getProtocolSignature(String protocol, long version, int methodsHash)
      throws IOException {
    return ProtocolSignature.getProtocolSignature(this, protocol, version, methodsHash);
  }

  private static ClusterException noTokens() {
    return new ClusterException("Drover has no delegation tokens; see 'drover credentials'.");
  }

  private static List<WorkerReport> workers(ClusterReport cluster, State... states) {
    List<State> wanted = List.of(states);
    return cluster.getWorkersList().stream().filter(w -> wanted.contains(w.getState())).toList();
  }
}
