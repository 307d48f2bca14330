// The functions of model.h. The including file first defines struct ascon_model as a Driver.

int ascon_model_abi(void) { return ASCON_MODEL_ABI; }

ascon_model* ascon_model_create(void) {
    try {
        return new ascon_model;
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

void ascon_model_destroy(ascon_model* model) { delete model; }

void ascon_model_set_stalls(ascon_model* model, uint64_t seed, unsigned input_percent,
                            unsigned output_percent) {
    model->set_stalls(seed, input_percent, output_percent);
}

// With the whole clock in one function, the compiler keeps most of it in registers.
__attribute__((flatten)) int ascon_model_run(ascon_model* model, ascon_model_io* io, uint64_t max_clocks) {
    return model->run(*io, max_clocks);
}

uint64_t ascon_model_clocks(const ascon_model* model) { return model->clocks(); }

const char* ascon_model_error(const ascon_model* model) { return model->error(); }
