// Stands in for libFuzzer: runs each file that is named on the command line.
#include <cstdint>
#include <cstdio>
#include <vector>

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv);
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

int main(int argc, char** argv) {
    LLVMFuzzerInitialize(&argc, &argv);
    for (int i = 1; i < argc; ++i) {
        std::FILE* const file = std::fopen(argv[i], "rb");
        if (file == nullptr) return 1;
        std::vector<uint8_t> input(1 << 16);
        input.resize(std::fread(input.data(), 1, input.size(), file));
        std::fclose(file);
        std::fprintf(stderr, "%s\n", argv[i]);
        LLVMFuzzerTestOneInput(input.data(), input.size());
    }
    return 0;
}
