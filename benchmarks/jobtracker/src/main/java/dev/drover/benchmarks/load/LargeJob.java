package dev.drover.benchmarks.load;

import com.google.protobuf.ByteString;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.ClientServiceGrpc;
import dev.drover.protocol.message.ClientServiceGrpc.ClientServiceBlockingStub;
import dev.drover.protocol.message.GetJobRequest;
import dev.drover.protocol.message.JobReport;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.NewJobIdRequest;
import dev.drover.protocol.message.PutBlobRequest;
import dev.drover.protocol.message.Split;
import dev.drover.protocol.message.SubmitJobRequest;
import dev.drover.protocol.message.TaskSpec;
import io.grpc.Channel;
import io.grpc.StatusException;
import java.io.IOException;
import java.util.SplittableRandom;

/** One job whose splits look like HDFS blocks, each with three replicas on the workers. */
public final class LargeJob {
  private static final int REPLICAS = 3;
  private static final long BLOCK_BYTES = 128 << 20;
  private static final int CHUNK_BYTES = 1 << 20;

  private final ClientServiceBlockingStub client;
  private final String id;

  public LargeJob(Channel channel, int maps, int reduces, int workers)
      throws IOException, InterruptedException, StatusException {
    client = ClientServiceGrpc.newBlockingStub(channel);
    id = client.newJobId(NewJobIdRequest.getDefaultInstance()).getJobId();
    TaskSpec task =
        TaskSpec.newBuilder()
            .setCores(1)
            .setMemoryMb(SimulatedWorker.MEMORY_MB_PER_CORE)
            .setMaxAttempts(4)
            .setSpeculative(true)
            .build();
    JobSpec.Builder spec =
        JobSpec.newBuilder()
            .setJobId(id)
            .setName("load")
            .setMaps(maps)
            .setReduces(reduces)
            .setMap(task)
            .setReduce(task)
            .setConfiguration(upload(channel, ByteString.EMPTY))
            .setSplits(upload(channel, splits(maps, workers)));
    client.submitJob(SubmitJobRequest.newBuilder().setSpec(spec).build());
  }

  /** Waits up to this long for the job to end. */
  public JobReport report(long waitMillis) {
    return client.getJob(GetJobRequest.newBuilder().setJobId(id).setWaitMillis(waitMillis).build());
  }

  private static ByteString splits(int maps, int workers) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    ByteString.Output out = ByteString.newOutput();
    for (int map = 0; map < maps; map++) {
      String file =
          "hdfs://namenode.invalid:8020/warehouse/events/day=" + map / 1000 + "/part-" + map;
      Split.Builder split =
          Split.newBuilder()
              .setSerialized(
                  ByteString.copyFromUtf8(
                      "org.apache.hadoop.mapreduce.lib.input.FileSplit" + file + "\0".repeat(16)))
              .setLength(BLOCK_BYTES)
              .setDescription(file + ":0+" + BLOCK_BYTES);
      for (int replica = 0; replica < REPLICAS; replica++) {
        split.addHosts(SimulatedWorker.host(random.nextInt(workers)));
      }
      split.build().writeDelimitedTo(out);
    }
    return out.toByteString();
  }

  private static BlobRef upload(Channel channel, ByteString data)
      throws InterruptedException, StatusException {
    var call = ClientServiceGrpc.newBlockingV2Stub(channel).putBlob();
    for (int start = 0; start < data.size(); start += CHUNK_BYTES) {
      call.write(
          PutBlobRequest.newBuilder()
              .setData(data.substring(start, Math.min(data.size(), start + CHUNK_BYTES)))
              .build());
    }
    call.halfClose();
    return call.read();
  }
}
