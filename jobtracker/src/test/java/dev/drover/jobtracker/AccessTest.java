package dev.drover.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.drover.protocol.message.AdminServiceGrpc;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.ClientServiceGrpc;
import dev.drover.protocol.message.JobState;
import dev.drover.protocol.message.SubmitJobRequest;
import dev.drover.protocol.message.WorkerServiceGrpc;
import dev.drover.protocol.security.Role;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Goes through the services' own lists of calls, so that a new call cannot be left out. */
class AccessTest {
  private static final ServiceDescriptor CLIENT = ClientServiceGrpc.getServiceDescriptor();
  private static final ServiceDescriptor ADMIN = AdminServiceGrpc.getServiceDescriptor();
  private static final ServiceDescriptor WORKER = WorkerServiceGrpc.getServiceDescriptor();
  private static final Set<String> ABOUT_NO_JOB =
      Set.of("NewJobId", "PutBlob", "ListJobs", "GetCluster");

  private static RunningTracker running;
  private static SubmitJobRequest annsJob;

  @BeforeAll
  static void start(@TempDir Path data) {
    running = new RunningTracker(data);
    annsJob = running.newJob("private", 1, 1).build();
    running.submit(annsJob.toBuilder());
  }

  @AfterAll
  static void stop() {
    running.close();
  }

  @Test
  void everyCallIsRefusedWithoutACredential() {
    ManagedChannel bare =
        Grpc.newChannelBuilder(running.address().toString(), InsecureChannelCredentials.create())
            .build();
    try {
      assertAll(bare, calls(CLIENT, ADMIN, WORKER), Status.Code.UNAUTHENTICATED);
    } finally {
      bare.shutdownNow();
    }
  }

  @Test
  void everyCallIsRefusedOnceTheCredentialIsRevokedEvenOnAnOpenConnection() {
    Channel admin = running.connect("former", Role.ADMIN);
    Channel worker = running.connect("former-worker", Role.WORKER);
    assertThat(outcome(admin, ClientServiceGrpc.getGetJobMethod())).isEqualTo(Status.Code.OK);
    running.security.registry().revoke("former");
    running.security.registry().revoke("former-worker");

    assertAll(admin, calls(CLIENT, ADMIN), Status.Code.UNAUTHENTICATED);
    assertAll(worker, calls(WORKER), Status.Code.UNAUTHENTICATED);
  }

  @Test
  void everyCallIsRefusedToTheWrongRole() {
    assertAll(
        running.connect("carl", Role.USER), calls(ADMIN, WORKER), Status.Code.PERMISSION_DENIED);
    assertAll(
        running.connect("elm", Role.WORKER), calls(CLIENT, ADMIN), Status.Code.PERMISSION_DENIED);
  }

  @Test
  void everyCallAboutAJobIsRefusedToAnotherUser() {
    Channel bob = running.connect("bob", Role.USER);
    for (MethodDescriptor<?, ?> call : calls(CLIENT)) {
      assertThat(outcome(bob, call))
          .as(call.getFullMethodName())
          .isEqualTo(
              ABOUT_NO_JOB.contains(call.getBareMethodName())
                  ? Status.Code.OK
                  : Status.Code.PERMISSION_DENIED);
    }
    assertThat(running.report(annsJob.getSpec().getJobId()).getSummary().getState())
        .isEqualTo(JobState.JOB_WAITING);
  }

  @Test
  void garbageAndIdleConnectionsLeaveItServing() throws IOException {
    Random random = new Random(1);
    Socket idle = new Socket(running.address().host(), running.address().port());
    try (idle) {
      for (String opening :
          List.of("", "GET / HTTP/1.1\r\n\r\n", "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")) {
        try (Socket socket = new Socket(running.address().host(), running.address().port())) {
          byte[] noise = new byte[2000];
          random.nextBytes(noise);
          byte[] text = opening.getBytes(StandardCharsets.US_ASCII);
          System.arraycopy(text, 0, noise, 0, text.length);
          socket.getOutputStream().write(noise);
          socket.shutdownOutput();
          socket.getInputStream().readAllBytes();
        }
      }

      assertThat(outcome(running.connect("dora", Role.USER), ClientServiceGrpc.getListJobsMethod()))
          .isEqualTo(Status.Code.OK);
    }
  }

  private static List<MethodDescriptor<?, ?>> calls(ServiceDescriptor... services) {
    return Stream.of(services).flatMap(service -> service.getMethods().stream()).toList();
  }

  private static void assertAll(
      Channel channel, List<MethodDescriptor<?, ?>> calls, Status.Code expected) {
    assertThat(calls)
        .isNotEmpty()
        .allSatisfy(
            call ->
                assertThat(outcome(channel, call))
                    .as(call.getFullMethodName())
                    .isEqualTo(expected));
  }

  @SuppressWarnings("unchecked") // A builder of Q builds a Q.
  private static <Q, R> Status.Code outcome(Channel channel, MethodDescriptor<Q, R> call) {
    Message empty = (Message) call.parseRequest(new ByteArrayInputStream(new byte[0]));
    try {
      ClientCalls.blockingUnaryCall(channel, call, CallOptions.DEFAULT, (Q) aboutAnnsJob(empty));
      return Status.Code.OK;
    } catch (StatusRuntimeException refusal) {
      return refusal.getStatus().getCode();
    }
  }

  private static Message aboutAnnsJob(Message empty) {
    if (empty instanceof SubmitJobRequest) {
      return annsJob;
    }
    String jobId = annsJob.getSpec().getJobId();
    Message.Builder request = empty.toBuilder();
    for (FieldDescriptor field : empty.getDescriptorForType().getFields()) {
      if (field.getName().equals("job_id")) {
        request.setField(field, jobId);
      } else if (field.getName().equals("attempt")
          && field.getType() == FieldDescriptor.Type.MESSAGE) {
        request.setField(field, AttemptId.newBuilder().setJobId(jobId).build());
      }
    }
    return request.build();
  }
}
