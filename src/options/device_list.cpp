#include "options/device_list.hpp"

#include "base/errors.hpp"
#include "text/number.hpp"
#include "text/text.hpp"

namespace everyn {

bool has_gpu_kernel(const Job& job) {
  return (job.claim.name == "counter" || job.claim.name == "counter-winner") &&
         !job.claim.candidate.is_users_code() &&
         (job.inputs.kind == InputKind::range || job.inputs.kind == InputKind::spread);
}

void DeviceList::require_kernel_for(const Job& job) const {
  if (!names_devices() || has_gpu_kernel(job)) return;
  throw BadInput(
      "--device: only counter and counter-winner have a GPU kernel, for their closed form or a "
      "--formula, on the inputs range and spread; leave the option out");
}

DeviceList read_device_list(const std::string& text) {
  constexpr std::string_view kByNumber = "opencl:";
  DeviceList list;
  for (const std::string_view typed : split(text, ',')) {
    const std::string_view word = trimmed(typed);
    const auto number =
        word.starts_with(kByNumber) ? read_decimal(word.substr(kByNumber.size())) : std::nullopt;
    if (number) list.numbers.insert(*number);
    list.all_gpus |= word == "gpu";
    list.cpu |= word == "cpu";
    if (!number && word != "gpu" && word != "cpu")
      throw BadInput("--device {}: write cpu, gpu or opencl:I, or a list such as gpu,cpu",
                     quote(text));
  }
  if (!list.cpu && !list.names_devices()) throw BadInput("--device: the list is empty");
  return list;
}

}  // namespace everyn
