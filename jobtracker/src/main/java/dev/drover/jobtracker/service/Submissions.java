package dev.drover.jobtracker.service;

import com.google.protobuf.ByteString;
import dev.drover.jobtracker.core.Core;
import dev.drover.jobtracker.core.Splits;
import dev.drover.jobtracker.store.BlobStore;
import dev.drover.jobtracker.store.History;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.Resource;
import dev.drover.protocol.message.SubmitJobRequest;
import dev.drover.protocol.message.SubmitJobResponse;
import dev.drover.protocol.security.Secrets;
import io.grpc.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes jobs in, doing all that is slow before the core sees them, and clears their files away. */
public final class Submissions {
  private static final Pattern JOB_ID = Pattern.compile("job_[0-9A-Za-z]{1,32}_\\d{1,10}");
  private static final int MAX_SPEC_BYTES = 16 << 20;
  private static final long MAX_SPLITS_BYTES = 512 << 20;
  private static final long MAX_CONFIGURATION_BYTES = 64 << 20;
  private static final int MAX_QUEUE_CHARACTERS = 256;
  private static final int MAX_NAME_CHARACTERS = 1000;

  /** Long enough for any upload to be followed by its job, and for a repeat to find its jar. */
  private static final Duration BLOB_GRACE = Duration.ofHours(1);

  private final CoreThread core;
  private final BlobStore blobs;
  private final History history;
  private final TrackerView view;
  private final long epoch;
  private final AtomicInteger issuedIds = new AtomicInteger();

  /** Two submissions of one id take turns, so that the second finds the first in the history. */
  private final Object[] turns = Stream.generate(Object::new).limit(64).toArray();

  Submissions(CoreThread core, BlobStore blobs, History history, TrackerView view, long epoch) {
    this.core = core;
    this.blobs = blobs;
    this.history = history;
    this.view = view;
    this.epoch = epoch;
  }

  public static Splits readSplits(BlobStore blobs, JobSpec spec) {
    try {
      return new Splits(
          Files.readAllBytes(blobs.path(spec.getSplits().getSha256())), spec.getMaps());
    } catch (IOException e) {
      throw new UserException(
          "The JobTracker cannot read the splits of %s (%s). Restore the file, or move the JobTracker's folder away to start without its jobs."
              .formatted(spec.getJobId(), e),
          e);
    }
  }

  String newJobId() {
    String number = Integer.toString(issuedIds.incrementAndGet());
    return "job_" + epoch + "_" + "0".repeat(Math.max(0, 4 - number.length())) + number;
  }

  SubmitJobResponse submit(SubmitJobRequest request, String owner) throws IOException {
    JobSpec spec = checked(request.getSpec());
    synchronized (turns[Math.floorMod(spec.getJobId().hashCode(), turns.length)]) {
      History.Entry earlier = history.find(spec.getJobId()).orElse(null);
      if (earlier == null) {
        return accept(spec, request, owner);
      }
      if (!earlier.owner().equals(owner)) {
        throw Status.PERMISSION_DENIED
            .withDescription(spec.getJobId() + " belongs to " + earlier.owner() + ".")
            .asRuntimeException();
      }
      return SubmitJobResponse.newBuilder().setJob(view.requireJob(spec.getJobId(), false)).build();
    }
  }

  void removeUnusedBlobs() throws IOException {
    Instant usedBefore = Instant.now().minus(BLOB_GRACE);
    Set<String> needed = new HashSet<>();
    for (JobSpec spec : core.ask(Core::unfinishedSpecs)) {
      blobsOf(spec).forEach(blob -> needed.add(blob.getSha256()));
    }
    needed.addAll(history.configurationBlobs());
    blobs.removeUnused(needed, usedBefore);
  }

  private SubmitJobResponse accept(JobSpec spec, SubmitJobRequest request, String owner)
      throws IOException {
    core.order(owned -> owned.checkAdmission(spec, owner));
    for (ByteString data : request.getInlineBlobsList()) {
      blobs.put(data);
    }
    SubmitJobResponse.Builder response = SubmitJobResponse.newBuilder();
    for (BlobRef blob : blobsOf(spec)) {
      if (!blobs.claim(blob)) {
        blobs.checkSize(blob.getSize());
        response.addMissing(blob);
      }
    }
    if (response.getMissingCount() == 0) {
      Splits splits = readSplits(blobs, spec);
      JobDescriptor descriptor =
          JobDescriptor.newBuilder()
              .setSpec(spec)
              .setOwner(owner)
              .setShuffleSecret(ByteString.copyFrom(Secrets.newSecret()))
              .build();
      response.setJob(view.withLink(core.ask(owned -> owned.submit(descriptor, splits))));
    }
    return response.build();
  }

  private static Set<BlobRef> blobsOf(JobSpec spec) {
    Set<BlobRef> all = new LinkedHashSet<>();
    all.add(spec.getConfiguration());
    all.add(spec.getSplits());
    spec.getResourcesList().stream()
        .filter(Resource::hasBlob)
        .forEach(resource -> all.add(resource.getBlob()));
    return all;
  }

  private static JobSpec checked(JobSpec spec) {
    require(
        JOB_ID.matcher(spec.getJobId()).matches(),
        "The job's id is not one that a JobTracker gives out.");
    require(
        spec.getMaps() >= 0 && spec.getReduces() >= 0,
        "The number of tasks is negative. Correct mapreduce.job.reduces.");
    require(
        spec.getSerializedSize() <= MAX_SPEC_BYTES,
        "The job's options, credentials and list of files take more than 16 MB. Put the files in an"
            + " archive.");
    require(
        spec.getSplits().getSize() <= MAX_SPLITS_BYTES,
        "The descriptions of the job's splits take more than 512 MB. Use fewer, larger splits.");
    require(
        spec.getConfiguration().getSize() <= MAX_CONFIGURATION_BYTES,
        "The job's configuration takes more than 64 MB. Ship large values as cache files.");
    require(
        spec.getQueue().length() <= MAX_QUEUE_CHARACTERS,
        "The queue's name is longer than 256 characters. Correct mapreduce.job.queuename.");
    if (!spec.getEndNotification().getUrl().isEmpty()) {
      EndNotifier.address(spec.getEndNotification(), spec.getJobId(), "SUCCEEDED");
    }
    // The name is only for display, and tools put whole queries there.
    return spec.getName().length() <= MAX_NAME_CHARACTERS
        ? spec
        : spec.toBuilder()
            .setName(spec.getName().substring(0, MAX_NAME_CHARACTERS) + "...")
            .build();
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new UserException(problem);
    }
  }
}
