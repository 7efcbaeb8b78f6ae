#include "gpu/opencl_device.hpp"

#include <mutex>

#include "base/contract.hpp"

namespace everyn::gpu {
namespace {

template <class Create, class... Arguments>
cl::Handle created(std::string_view step, Create create, Arguments... arguments) {
  cl::Status status = 0;
  cl::Handle handle = create(arguments..., &status);
  cl::check(status, step);
  return handle;
}

// Nothing is ever released. It lasts as long as the process, and a device that hangs would hang
// that.
class OpenClDevice final : public Device {
 public:
  OpenClDevice(cl::DeviceInfo info, KernelRequest request)
      : info_(std::move(info)), request_(std::move(request)) {
    dialect_.has_lop3 = info_.is_nvidia;
    if (info_.is_cpu && info_.vector_width >= 4) dialect_.width = info_.vector_width >= 8 ? 8 : 4;
  }

  [[nodiscard]] std::string name() const override {
    return fmt::format("opencl:{} ({})", info_.number, info_.name);
  }

  // A GPU holds about 512 of these threads on each unit. Eight rounds of them end nearly together.
  [[nodiscard]] u64 wanted_threads() const override {
    return u64{info_.compute_units} * (info_.is_cpu ? 512 : 4096);
  }

  std::vector<ChunkResult> run(const Launch& launch) override {
    ensure(launch.chunks <= kMaxChunks, "a launch fits the buffer for its results");
    const std::scoped_lock lock(mutex_);
    if (queue_ == nullptr) prepare();
    const bool fills_words = u64{1} << launch.span_bits >= u64{32} * dialect_.width;
    cl::Handle kernel =
        scan_ != nullptr && fills_words && !launch.counts_mismatches ? scan_ : count_;
    const PageWalk& walk = launch.walk;
    const u64 spans = launch.chunks << (launch.chunk_bits - launch.span_bits);
    cl::Number place = 0;
    const auto pass = [&](const auto& value) {
      cl::check(api_.set_kernel_arg(kernel, place++, sizeof(u64), static_cast<const void*>(&value)),
                "passing an argument");
    };
    for (const cl::Handle& buffer : {rows_, results_}) pass(buffer);
    for (const u64 number :
         {walk.first_page, walk.pages, walk.stride, (walk.stride << 15U) % walk.pages,
          walk.position, launch.offset, spans, u64{launch.span_bits}, u64{launch.chunk_bits},
          u64{launch.flipped_lanes}, launch.ticket}) {
      pass(number);
    }
    const cl::Size group = cl::Size{1} << kGroupThreadBits;
    const cl::Size threads = (spans + group - 1) / group * group;
    cl::check(api_.enqueue_nd_range_kernel(queue_, kernel, 1, nullptr, &threads, &group, 0, nullptr,
                                           nullptr),
              "starting the kernel");
    std::vector<ChunkResult> results(launch.chunks);
    cl::check(api_.enqueue_read_buffer(queue_, results_, 1, 0, results.size() * sizeof(ChunkResult),
                                       results.data(), 0, nullptr, nullptr),
              "running the kernel");
    return results;
  }

 private:
  void prepare() {
    cl::Handle context =
        created("opening it", api_.create_context, nullptr, 1U, &info_.id, nullptr, nullptr);
    const std::string text = kernel_text(request_, dialect_);
    const char* source = text.c_str();
    cl::Handle program = created("loading the kernel", api_.create_program_with_source, context, 1U,
                                 &source, nullptr);
    if (api_.build_program(program, 1, &info_.id, "-cl-std=CL1.2 -w", nullptr, nullptr) != 0)
      throw RunError("the kernel does not compile: {}",
                     cl::build_log(program, info_.id).substr(0, 600));
    count_ = created("loading the kernel", api_.create_kernel, program, "count");
    if (!request_.formula)
      scan_ = created("loading the kernel", api_.create_kernel, program, "scan");
    std::vector<std::uint32_t> rows = low_planes(dialect_);
    rows_ = created("allocating", api_.create_buffer, context, cl::kReadOnlyCopy,
                    rows.size() * sizeof rows[0], rows.data());
    results_ = created("allocating", api_.create_buffer, context, cl::kWriteOnly,
                       kMaxChunks * sizeof(ChunkResult), nullptr);
    queue_ = created("opening it", api_.create_command_queue, context, info_.id, cl::Bits{0});
  }

  const cl::Api& api_ = cl::api();
  cl::DeviceInfo info_;
  KernelRequest request_;
  Dialect dialect_;
  std::mutex mutex_;  // a launch that was given up may still be running
  cl::Handle queue_ = nullptr;
  cl::Handle count_ = nullptr;
  cl::Handle scan_ = nullptr;
  cl::Handle rows_ = nullptr;
  cl::Handle results_ = nullptr;
};

}  // namespace

std::shared_ptr<Device> opencl_device(cl::DeviceInfo info, KernelRequest request) {
  return std::make_shared<OpenClDevice>(std::move(info), std::move(request));
}

}  // namespace everyn::gpu
