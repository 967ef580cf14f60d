/** The content security policy lets in only the `<style>` elements that carry this. */
export const STYLE_NONCE = document.querySelector<HTMLElement>('meta[property=csp-nonce]')?.nonce ?? '';
