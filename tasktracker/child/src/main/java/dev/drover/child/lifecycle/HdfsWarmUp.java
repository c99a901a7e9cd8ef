package dev.drover.child.lifecycle;

import java.util.List;

/** Initializes the slowest classes of the HDFS client, without connecting to anything. */
final class HdfsWarmUp {
  private static final List<String> CLASSES =
      List.of(
          "hdfs.DistributedFileSystem",
          "hdfs.DFSClient",
          "ipc.protobuf.RpcHeaderProtos",
          "ipc.protobuf.ProtobufRpcEngine2Protos",
          "ipc.protobuf.IpcConnectionContextProtos",
          "hdfs.protocol.proto.HdfsProtos",
          "hdfs.protocol.proto.ClientNamenodeProtocolProtos",
          "hdfs.protocol.proto.DataTransferProtos",
          "hdfs.protocolPB.PBHelperClient",
          "hdfs.protocolPB.ClientNamenodeProtocolTranslatorPB",
          "hdfs.DFSInputStream",
          "hdfs.DFSOutputStream",
          "hdfs.DataStreamer");

  private HdfsWarmUp() {}

  static List<Runnable> steps() {
    return CLASSES.stream().<Runnable>map(name -> () -> initialize(name)).toList();
  }

  private static void initialize(String name) {
    try {
      Class.forName("org.apache.hadoop." + name);
    } catch (ClassNotFoundException e) {
      throw new LinkageError("Hadoop has no " + name, e);
    }
  }
}
