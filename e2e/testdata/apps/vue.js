import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";

const form = reactive({ name: "", note: "", age: 0, size: "", toppings: [], paid: "" });
window.state = () => form;
createApp({
  setup: () => ({ form }),
  template: `
    <label>Name <input v-model="form.name"></label>
    <label>Note <textarea v-model.lazy="form.note"></textarea></label>
    <label>Age <input type="number" v-model.number="form.age"></label>
    <label>Size <select v-model="form.size"><option value="s">Small</option><option value="l">Large</option></select></label>
    <label v-for="one in ['Olives', 'Basil']"><input type="checkbox" :value="one" v-model="form.toppings">{{ one }}</label>
    <fieldset><legend>Payment</legend>
      <label v-for="one in ['Cash', 'Card']"><input type="radio" :value="one" v-model="form.paid">{{ one }}</label>
    </fieldset>
    <p v-if="form.name">Order for {{ form.name }}</p>`,
}).mount("#app");
